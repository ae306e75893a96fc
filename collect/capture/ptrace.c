#include "collect/capture/ptrace.h"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "collect/capture/copy.h"
#include "collect/capture/runners.h"
#include "collect/system/clock.h"

/* To sleep until a thread on another CPU has stopped would keep it waiting for mx to wake. */
#define SPIN_PATIENCE (100 * MX_MICROSECOND)
/* A thread that is exiting refuses too. */
#define REFUSALS 3
#define RETRY_INTERVAL MX_SECOND

typedef struct {
	MxPtrace *ptrace;
	pid_t pid;
	MxNeed need;
	MxRunners *runners;
	unsigned refusals; /* in a row */
	int64_t next_try;
} Process;

struct MxPtrace {
	MxStops *stops;
	MxStopHandler handler;
	const MxSink *sink;
	int64_t interval, next_tick;
	MxNeed least;
	GRand *jitter;
	GHashTable *processes; /* by pid */
	GHashTable *wanted;    /* the set of those whose need is enough */
	unsigned left;         /* how many are recorded and not taken */

	MxEvent sample;
	MxSnapshot snapshot;
	MxStackCopy stack;
};

static Process *find_process(const MxPtrace *ptrace, pid_t pid)
{
	return g_hash_table_lookup(ptrace->processes, GINT_TO_POINTER(pid));
}

static bool is_taken(const Process *process)
{
	return process->need >= process->ptrace->least && process->refusals < REFUSALS;
}

static void set_state(Process *process, MxNeed need, unsigned refusals)
{
	MxPtrace *ptrace = process->ptrace;

	ptrace->left -= process->need && !is_taken(process);
	process->need = need;
	process->refusals = refusals;
	ptrace->left += process->need && !is_taken(process);
	if (need >= ptrace->least)
		g_hash_table_add(ptrace->wanted, process);
	else
		g_hash_table_remove(ptrace->wanted, process);
}

static void free_process(void *data)
{
	Process *process = data;

	set_state(process, MX_NEED_NOTHING, 0);
	mx_runners_free(process->runners);
	g_free(process);
}

static void report(const MxPtrace *ptrace, const MxEvent *event)
{
	ptrace->sink->handle(event, ptrace->sink->context);
}

/* One that has been woken and had no CPU yet is not where its time went. One that was preempted is.
 */
static bool was_only_woken(MxRunner *runner, int64_t turns, const MxStopped *registers)
{
	/* A stop counts as a sleep too. */
	int64_t expected = ++runner->sleeps;

	if (runner->schedule.turns == turns || !mx_stopped_after_wait(registers))
		return false;
	runner->sleeps = mx_proc_sleeps(runner->tid);
	return runner->sleeps > expected;
}

static bool copy_thread(pid_t pid, pid_t tid, const MxStopped *registers, void *context)
{
	MxPtrace *ptrace = context;
	Process *process = find_process(ptrace, pid);
	MxRunner *runner = process ? mx_runners_get(process->runners, tid) : NULL;
	MxSnapshot *snapshot = &ptrace->snapshot;
	if (!runner || mx_stopped_after_exec(registers))
		return false;

	int64_t turns = runner->schedule.turns;

	mx_runners_read(process->runners, runner);

	int64_t now = mx_clock_now(), covered = mx_runner_cover(runner, now);

	if (was_only_woken(runner, turns, registers))
		return false;
	*snapshot = (MxSnapshot){ 0 };
	mx_stopped_describe(registers, snapshot);
	mx_copy_stack(snapshot, tid, runner->stat.stack_start, &ptrace->stack);
	ptrace->sample = (MxEvent){ .kind = MX_EVENT_HOLD,
				    .time = now,
				    .pid = pid,
				    .tid = tid,
				    .weight = covered,
				    .thread_time = runner->schedule.time,
				    .cpu = runner->stat.cpu,
				    .snapshot = snapshot };
	report(ptrace, &ptrace->sample);
	return true;
}

static void report_sample(void *context)
{
	MxPtrace *ptrace = context;

	ptrace->sample.kind = MX_EVENT_HELD;
	report(ptrace, &ptrace->sample);
}

/* A recent scheduler then wakes mx on time, not only once the program sleeps. */
static void ask_for_short_turns(void)
{
	struct {
		uint32_t size, policy;
		uint64_t flags;
		int32_t nice;
		uint32_t priority;
		uint64_t runtime, deadline, period;
	} settings = { 0 };

	syscall(SYS_sched_getattr, 0, &settings, sizeof(settings), 0);
	settings.runtime = 100 * MX_MICROSECOND;
	if (settings.policy == SCHED_OTHER)
		syscall(SYS_sched_setattr, 0, &settings, 0);
}

MxPtrace *mx_ptrace_new(MxStops *stops, int64_t interval, MxNeed least, const MxSink *sink)
{
	MxPtrace *ptrace = g_new0(MxPtrace, 1);

	ask_for_short_turns();
	ptrace->stops = stops;
	ptrace->handler = (MxStopHandler){ copy_thread, report_sample, ptrace };
	ptrace->sink = sink;
	ptrace->interval = interval;
	ptrace->least = least;
	ptrace->jitter = g_rand_new();
	ptrace->processes = g_hash_table_new_full(NULL, NULL, NULL, free_process);
	ptrace->wanted = g_hash_table_new(NULL, NULL);
	return ptrace;
}

void mx_ptrace_free(MxPtrace *ptrace)
{
	g_hash_table_unref(ptrace->processes);
	g_hash_table_unref(ptrace->wanted);
	g_rand_free(ptrace->jitter);
	g_free(ptrace);
}

static Process *add_process(MxPtrace *ptrace, pid_t pid)
{
	Process *process = g_new(Process, 1);

	*process = (Process){ ptrace, pid, .runners = mx_runners_new(pid, ptrace->interval / 2) };
	g_hash_table_insert(ptrace->processes, GINT_TO_POINTER(pid), process);
	return process;
}

void mx_ptrace_follow(MxPtrace *ptrace, const MxEvent *event)
{
	Process *process = find_process(ptrace, event->pid);

	if (event->kind == MX_EVENT_EXEC || event->kind == MX_EVENT_FORK ||
	    event->kind == MX_EVENT_FOUND) {
		if (!process || event->kind == MX_EVENT_EXEC)
			process = add_process(ptrace, event->pid);
		mx_runners_add(process->runners, event->tid);
	} else if (process && event->kind == MX_EVENT_EXIT) {
		mx_runners_remove(process->runners, event->tid);
	} else if (!process || event->kind != MX_EVENT_MAP) {
		return;
	}
	if (mx_runners_count(process->runners))
		set_state(process, ptrace->sink->need(event->pid, ptrace->sink->context),
			  process->refusals);
	else
		g_hash_table_remove(ptrace->processes, GINT_TO_POINTER(event->pid));
}

bool mx_ptrace_takes(const MxPtrace *ptrace, pid_t pid)
{
	const Process *process = find_process(ptrace, pid);

	return process && is_taken(process);
}

bool mx_ptrace_takes_all(const MxPtrace *ptrace)
{
	return g_hash_table_size(ptrace->wanted) && !ptrace->left;
}

int64_t mx_ptrace_deadline(const MxPtrace *ptrace)
{
	return g_hash_table_size(ptrace->wanted) ? ptrace->next_tick : INT64_MAX;
}

static void stop_runner(MxRunner *runner, void *context)
{
	Process *process = context;
	MxPtrace *ptrace = process->ptrace;
	unsigned refusals = process->refusals;

	if (strcmp(runner->name, runner->stat.name) != 0) {
		g_strlcpy(runner->name, runner->stat.name, sizeof(runner->name));
		report(ptrace, &(MxEvent){ .kind = MX_EVENT_NAME,
					   .time = mx_clock_now(),
					   .pid = process->pid,
					   .tid = runner->tid,
					   .name = runner->name });
	}
	if (mx_stops_request(ptrace->stops, process->pid, runner->tid,
			     runner->stat.cpu == sched_getcpu() ? 0 : SPIN_PATIENCE,
			     &ptrace->handler)) {
		if (refusals)
			set_state(process, process->need, 0);
		return;
	}
	set_state(process, process->need, MIN(refusals + 1, REFUSALS));
	process->next_try = mx_clock_now() + RETRY_INTERVAL;
	if (refusals == REFUSALS - 1)
		report(ptrace, &(MxEvent){ .kind = MX_EVENT_REFUSED,
					   .time = mx_clock_now(),
					   .pid = process->pid });
}

void mx_ptrace_tick(MxPtrace *ptrace)
{
	int64_t now = mx_clock_now();
	g_autoptr(GList) wanted = g_hash_table_get_keys(ptrace->wanted);

	for (GList *item = wanted; item; item = item->next) {
		Process *process = item->data;

		if (is_taken(process) || now >= process->next_try)
			mx_runners_visit(process->runners, stop_runner, process);
	}

	int64_t end = mx_clock_now();

	/* An even beat could fall in step with the program's. */
	ptrace->next_tick += (int64_t)((double)ptrace->interval *
				       g_rand_double_range(ptrace->jitter, 0.75, 1.25));
	if (ptrace->next_tick < end + MIN(end - now, ptrace->interval / 2))
		ptrace->next_tick = end + ptrace->interval;
}

void mx_ptrace_serve(MxPtrace *ptrace)
{
	mx_stops_serve(ptrace->stops, &ptrace->handler);
}
