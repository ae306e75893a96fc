/* Records where threads wait: `-w on`. */
#include <sys/syscall.h>

#include "collect/capture/perf/events.h"
#include "collect/probe/probe.h"
#include "collect/probe/waits/waiter.h"
#include "collect/system/clock.h"
#include "collect/system/namespace.h"
#include "common/base/error.h"

/* The kernel's tracepoint for one thread waking another, which takes privileges and tracefs. */
typedef struct {
	uint64_t id;
	size_t woken_offset; /* in its raw data */
} Wakeups;

#define FIRST_PID_NAMESPACE 0xeffffffc
#define FORMAT "/sys/kernel/tracing/events/sched/sched_waking/format"
/* The same in every tracepoint. */
#define FLAGS_OFFSET 2
#define IN_INTERRUPT (0x08 | 0x10 | 0x40)

#define FLUSH_INTERVAL (100 * MX_MILLISECOND)
#define POLL_INTERVAL (4 * MX_MILLISECOND)
/* Polls take at most this part of the time, after a first burst for all that are waiting. */
#define POLL_SHARE 100
#define POLL_BURST (50 * MX_MILLISECOND)
/* A first walk has files to read, which is no reason to go blind. */
#define LONGEST_GAP (40 * MX_MILLISECOND)

typedef struct {
	MxProbe probe;
	unsigned first_event;
	Wakeups wakeups;
	bool has_wakeups, paused;
	int64_t horizon;
	GHashTable *waiters; /* by tid */
	GHashTable *symbols; /* by pid */
	int64_t last_poll, budget;
	MxBlocked blocked;
} Waits;

static uint64_t number_after(const char *text, const char *words)
{
	const char *at = text ? strstr(text, words) : NULL;

	return at ? strtoull(at + strlen(words), NULL, 10) : 0;
}

static struct perf_event_attr wakeups_event(const Wakeups *wakeups)
{
	return (struct perf_event_attr){ .type = PERF_TYPE_TRACEPOINT,
					 .config = wakeups->id,
					 .sample_period = 1,
					 .sample_type = PERF_SAMPLE_RAW,
					 .disabled = 1 };
}

/* Whether this user can have it. */
static bool wakeups_find(Wakeups *wakeups)
{
	g_autofree char *format = NULL;

	/* It tells of threads by the numbers that they have outside all namespaces. */
	if (mx_pid_namespace() != FIRST_PID_NAMESPACE)
		return false;
	g_file_get_contents(FORMAT, &format, NULL, NULL);
	*wakeups =
		(Wakeups){ number_after(format, "\nID: "), number_after(format, " pid;\toffset:") };
	return wakeups->id && wakeups->woken_offset && mx_perf_is_allowed(wakeups_event(wakeups));
}

/* The thread that @record says is woken, or 0. *@waker is 0 if an interrupt did that. */
static pid_t wakeups_decode(const Wakeups *wakeups, const MxPerfRecord *record, pid_t *waker)
{
	MxCursor body = record->body, before;
	pid_t woken;

	if (record->header->type != PERF_RECORD_SAMPLE ||
	    !mx_cursor_take(&body, sizeof(uint32_t), &before) ||
	    !mx_cursor_take(&body, MAX(wakeups->woken_offset, FLAGS_OFFSET + 1), &before) ||
	    !mx_cursor_copy(&body, &woken, sizeof(woken)))
		return 0;
	*waker = before.at[FLAGS_OFFSET] & IN_INTERRUPT ? 0 : record->event.tid;
	return woken;
}

static bool parse(MxProbe *probe, G_GNUC_UNUSED int key, const char *text, GError **error)
{
	probe->on = !g_ascii_strcasecmp(text, "on");
	return probe->on || !g_ascii_strcasecmp(text, "off") ||
	       mx_fail(error, MX_ERROR_USAGE, "expected on or off");
}

static char *describe(G_GNUC_UNUSED const MxProbe *probe)
{
	return g_strdup("waits: on");
}

static MxWaiter *find_waiter(const Waits *waits, pid_t tid)
{
	return waits->paused ? NULL : g_hash_table_lookup(waits->waiters, GINT_TO_POINTER(tid));
}

static void restart_all(Waits *waits, int64_t time)
{
	g_autoptr(GList) waiters = g_hash_table_get_values(waits->waiters);

	for (GList *waiter = waiters; waiter; waiter = waiter->next)
		mx_waiter_restart(waiter->data, time);
}

static void take_switch(MxPerfRecord *record, void *context)
{
	Waits *waits = context;
	MxWaiter *waiter = find_waiter(waits, record->event.tid);
	int64_t time = MAX(record->event.time - waits->probe.origin, 0);
	uint16_t misc = record->header->misc;
	MxThreadState state = MX_THREAD_RUNNING;

	if (record->header->type == PERF_RECORD_LOST) {
		mx_log_warn(mx_recorder_log(waits->probe.recorder), 0,
			    "context switches were lost to full buffers, so some waiting time is "
			    "missing");
		restart_all(waits, time);
		return;
	}
	if (misc & PERF_RECORD_MISC_SWITCH_OUT)
		state = misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? MX_THREAD_RUNNABLE
								   : MX_THREAD_BLOCKED;
	if (waiter)
		mx_waiter_take_switch(waiter, state, time, record->event.cpu);
}

static void take_wakeup(MxPerfRecord *record, void *context)
{
	Waits *waits = context;
	pid_t waker = 0;
	MxWaiter *waiter = find_waiter(waits, wakeups_decode(&waits->wakeups, record, &waker));

	if (waiter)
		mx_waiter_wake(waiter, waker, record->event.time - waits->probe.origin);
}

static bool subscribe(MxProbe *probe, MxPerfEvents *events, GError **error)
{
	Waits *waits = (Waits *)probe;

	if (!events && probe->implied) {
		probe->on = false;
		return true;
	}
	if (!events)
		return mx_fail(error, MX_ERROR_UNSUPPORTED,
			       "-w needs perf_event_open, which is denied; `mx doctor` says how to "
			       "allow it");
	mx_perf_events_add(events, &(MxPerfKind){ .attr = { .type = PERF_TYPE_SOFTWARE,
							    .config = PERF_COUNT_SW_DUMMY,
							    .exclude_kernel = 1,
							    .context_switch = 1 },
						  .ring_part = 2,
						  .handle = take_switch,
						  .context = waits,
						  .name = "context switches" });
	waits->has_wakeups = wakeups_find(&waits->wakeups);
	if (waits->has_wakeups)
		mx_perf_events_add(events, &(MxPerfKind){ .attr = wakeups_event(&waits->wakeups),
							  .ring_part = 2,
							  .handle = take_wakeup,
							  .context = waits,
							  .name = "wakeups" });
	return true;
}

static void declare(MxProbe *probe, MxManifest *manifest)
{
	Waits *waits = (Waits *)probe;

	waits->first_event = manifest->events->len;
	for (int cause = 0; cause < MX_WAIT_CAUSES; cause++)
		mx_manifest_add_event(manifest, mx_wait_events[cause].name,
				      mx_wait_events[cause].title, "ns");
}

static void start(MxProbe *probe, bool paused)
{
	Waits *waits = (Waits *)probe;

	waits->paused = paused;
	waits->budget = POLL_BURST;
	waits->waiters = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)mx_waiter_free);
	waits->symbols =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)mx_wait_symbols_free);
	if (!waits->has_wakeups)
		mx_log_note_topic(
			mx_recorder_log(probe->recorder), MX_NOTE_NO_WAKEUPS,
			"which thread woke which was not recorded: that takes root outside "
			"a container, and tracefs at /sys/kernel/tracing");
}

static void drop_waiter(Waits *waits, pid_t tid, int64_t time)
{
	MxWaiter *waiter = find_waiter(waits, tid);

	if (waiter) {
		/* It runs, to exit or to exec, whatever was guessed. */
		if (waiter->state != MX_THREAD_RUNNING)
			waiter->accounted_until = time;
		waiter->state = MX_THREAD_RUNNING;
		mx_waiter_flush(waiter, time, true);
	}
	g_hash_table_remove(waits->waiters, GINT_TO_POINTER(tid));
}

static void before(MxProbe *probe, const MxEvent *event)
{
	Waits *waits = (Waits *)probe;
	const MxLiveProcess *process =
		mx_tree_process(mx_recorder_tree(probe->recorder), event->pid);

	if (event->kind == MX_EVENT_EXIT)
		drop_waiter(waits, event->tid, event->time - waits->probe.origin);
	if (!process || (event->kind != MX_EVENT_EXEC &&
			 (event->kind != MX_EVENT_EXIT || g_hash_table_size(process->threads) > 1)))
		return;

	g_autoptr(GList) tids = g_hash_table_get_keys(process->threads);

	for (GList *tid = tids; tid; tid = tid->next)
		drop_waiter(waits, GPOINTER_TO_INT(tid->data), event->time - waits->probe.origin);
	g_hash_table_remove(waits->symbols, GINT_TO_POINTER(event->pid));
}

static void after(MxProbe *probe, const MxEvent *event)
{
	Waits *waits = (Waits *)probe;
	void *tid = GINT_TO_POINTER(event->tid);
	MxWaiter *waiter = g_hash_table_lookup(waits->waiters, tid);
	int64_t time = MAX(event->time - waits->probe.origin, 0);
	MxLiveThread *thread;

	if (waiter && event->kind == MX_EVENT_READER_SAMPLE && event->snapshot->registers.known)
		waiter->held_at = time;
	if (waiter && event->kind == MX_EVENT_PREEMPTED)
		waiter->excused += event->weight;
	/* Under -F =REGEX, a process may be taken up at its first mapping. */
	if (waiter ||
	    (event->kind != MX_EVENT_FORK && event->kind != MX_EVENT_FOUND &&
	     event->kind != MX_EVENT_EXEC && event->kind != MX_EVENT_MAP) ||
	    !(thread = mx_recorder_thread(probe->recorder, event)))
		return;
	waiter = mx_waiter_new(thread, waits->first_event, time);
	g_hash_table_insert(waits->waiters, tid, waiter);
	if (event->kind == MX_EVENT_FORK && !waits->paused)
		mx_waiter_begin(waiter, event->parent_tid, time);
	else if (event->kind != MX_EVENT_FOUND && !waits->paused)
		mx_waiter_switch(waiter, MX_THREAD_RUNNING, time, event->cpu);
}

static MxWaitSymbols *symbols_of(Waits *waits, pid_t pid)
{
	MxWaitSymbols *symbols = g_hash_table_lookup(waits->symbols, GINT_TO_POINTER(pid));

	if (!symbols)
		g_hash_table_insert(waits->symbols, GINT_TO_POINTER(pid),
				    symbols = mx_wait_symbols_new());
	return symbols;
}

static void inspect(Waits *waits, MxWaiter *waiter, int64_t gap)
{
	MxLiveThread *thread = waiter->thread;
	MxLiveProcess *process = thread->process;
	MxRecorder *recorder = waits->probe.recorder;
	pid_t pid = (pid_t)process->info.pid, tid = (pid_t)thread->record.tid;
	MxHeapReader *heap = mx_target_heap_reader(&process->target);
	MxBlocked *blocked = &waits->blocked;
	MxBlockedResult result =
		mx_blocked_read(blocked, pid, tid, &waiter->bounds, waiter->is_deep);

	process->target.memory.denied |= result == MX_BLOCKED_DENIED;
	if (result == MX_BLOCKED_RUNNING && waiter->is_guess)
		mx_waiter_switch(waiter, MX_THREAD_RUNNING, waiter->since, -1);
	if (result != MX_BLOCKED_READ)
		return;
	blocked->snapshot.heap = heap ? heap->read(heap, tid, &blocked->snapshot) : NULL;

	/* The copy holds if the thread has not run by now, which its next switch will tell. */
	int64_t time = mx_clock_now() - waits->probe.origin;
	uint32_t stack = mx_recorder_walk(recorder, thread, &blocked->snapshot, true);

	mx_snapshot_drop_heap(&blocked->snapshot);
	/* The next poll copies more. */
	if (process->target.needed_stack == UINT64_MAX && !waiter->is_deep) {
		waiter->is_deep = true;
		return;
	}

	MxWaitReason reason = mx_wait_reason(symbols_of(waits, pid), process, blocked,
					     mx_recorder_frames(recorder));
	MxWaitPlace place = { stack, mx_process_label(process, reason.label), reason.cause };

	/* That call stands for an earlier one that a stop has broken off. */
	if (!blocked->is_stopped && blocked->call == SYS_restart_syscall &&
	    waiter->last_call.stack == stack)
		place = waiter->last_call;
	else if (!blocked->is_stopped && place.cause != MX_WAIT_OTHER)
		waiter->last_call = place;
	mx_waiter_catch(waiter, &place, time, gap);
}

static void poll_blocked(Waits *waits, bool in_full)
{
	int64_t gap = waits->horizon - waits->last_poll;
	GHashTableIter iterator;
	MxWaiter *waiter;

	if (!in_full && (gap < POLL_INTERVAL || waits->budget + gap / POLL_SHARE <= 0))
		return;

	int64_t start = mx_clock_used();

	g_hash_table_iter_init(&iterator, waits->waiters);
	while (g_hash_table_iter_next(&iterator, NULL, (void **)&waiter))
		if (waiter->state == MX_THREAD_BLOCKED && !waiter->caught &&
		    waiter->thread->process->running)
			inspect(waits, waiter, gap);
	waits->last_poll = waits->horizon;
	waits->budget += gap / POLL_SHARE - (mx_clock_used() - start);
	waits->budget = CLAMP(waits->budget, -LONGEST_GAP / POLL_SHARE, POLL_BURST);
}

static void flush(Waits *waits, int64_t time, bool in_full)
{
	GHashTableIter iterator;
	MxWaiter *waiter;

	g_hash_table_iter_init(&iterator, waits->waiters);
	while (g_hash_table_iter_next(&iterator, NULL, (void **)&waiter))
		mx_waiter_flush(waiter, time, in_full);
}

static void end_round(MxProbe *probe, int64_t horizon, bool in_full)
{
	Waits *waits = (Waits *)probe;
	int64_t last = waits->horizon;

	waits->horizon = horizon - waits->probe.origin;
	if (waits->paused)
		return;
	if (!in_full && waits->horizon / FLUSH_INTERVAL != last / FLUSH_INTERVAL)
		flush(waits, waits->horizon / FLUSH_INTERVAL * FLUSH_INTERVAL, false);
	poll_blocked(waits, in_full);
	if (in_full)
		flush(waits, waits->horizon, true);
}

static void pause_waits(MxProbe *probe, bool paused)
{
	Waits *waits = (Waits *)probe;
	g_autoptr(GList) waiters = g_hash_table_get_values(waits->waiters);

	waits->paused = paused;
	waits->last_poll = waits->horizon;
	for (GList *waiter = waiters; paused && waiter; waiter = waiter->next)
		mx_waiter_switch(waiter->data, MX_THREAD_UNWATCHED, waits->horizon, -1);
	if (!paused)
		restart_all(waits, waits->horizon);
}

static void finish(MxProbe *probe)
{
	Waits *waits = (Waits *)probe;

	mx_stack_copy_clear(&waits->blocked.stack);
	g_hash_table_unref(waits->waiters);
	g_hash_table_unref(waits->symbols);
}

static const struct argp_option options[] = {
	{ NULL, 'w', "on|off", 0, "Also record where threads wait, and why", 0 },
	{ 0 },
};

const MxProbeType mx_probe_waits = {
	.size = sizeof(Waits),
	.options = options,
	.parse = parse,
	.describe = describe,
	.subscribe = subscribe,
	.declare = declare,
	.start = start,
	.before = before,
	.after = after,
	.end_round = end_round,
	.pause = pause_waits,
	.finish = finish,
};
