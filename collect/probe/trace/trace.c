/* The probe that traces locks, the heap and I/O through a preloaded library. */
#include <inttypes.h>

#include "collect/preload/buffer.h"
#include "collect/probe/probe.h"
#include "collect/probe/trace/preload.h"
#include "collect/probe/trace/reader.h"
#include "collect/probe/trace/traced.h"
#include "common/base/error.h"
#include "common/base/units.h"

#define ANY_WAIT 1

static const MxUnit threshold_units[] = {
	{ "", MX_MICROSECOND },   { "ns", 1 },        { "us", MX_MICROSECOND },
	{ "ms", MX_MILLISECOND }, { "s", MX_SECOND }, { NULL, 0 },
};

#define SWEEP_INTERVAL (50 * MX_MILLISECOND)
/* A program that has not loaded the library by then is not going to. */
#define LONGEST_START MX_SECOND

typedef struct {
	MxProbe probe;
	unsigned wanted;        /* MxWant: of SYNC, ALLOCATIONS and IO */
	int64_t threshold;      /* as in MxTraceBuffer */
	MxBufferReader *reader; /* NULL if only the locks of runtimes are wanted */
	MxTraceShared shared;
	GHashTable *images; /* MxTraced, by MxLiveProcess */
	int64_t horizon, next_sweep;
	uint64_t unplaced; /* calls of threads that the capture has missed */

	/* Those of the last message, while nothing but messages has come since. */
	pid_t tid;
	MxLiveThread *thread;
	MxTraced *traced;
} Trace;

static bool is(const char *text, const char *word)
{
	return !g_ascii_strcasecmp(text, word);
}

static void set(Trace *trace, MxWant want, bool on)
{
	trace->wanted = on ? trace->wanted | want : trace->wanted & ~want;
	trace->probe.on = trace->wanted || trace->probe.wants_waits;
}

static bool parse_sync(Trace *trace, const char *text)
{
	const char *comma = strchrnul(text, ','), *apis = *comma ? comma + 1 : "nj";
	g_autofree char *mode = g_strndup(text, comma - text);
	bool on = !is(mode, "off");

	if (is(mode, "on") || is(mode, "calibrate") || !on)
		trace->threshold = ANY_WAIT;
	else if (is(mode, "all"))
		trace->threshold = 0;
	else if (!mx_parse_quantity(mode, threshold_units, &trace->threshold))
		return false;
	trace->probe.wants_waits = on && strpbrk(apis, "jJ");
	set(trace, MX_WANT_SYNC, on && strpbrk(apis, "nN"));
	return *apis && !apis[strspn(apis, "njNJ")];
}

static bool trace_parse(MxProbe *probe, int key, const char *text, GError **error)
{
	Trace *trace = (Trace *)probe;

	if (key == 's')
		return parse_sync(trace, text) ||
		       mx_fail(error, MX_ERROR_USAGE,
			       "expected on, off, all or microseconds, and maybe ,n or ,j or ,nj");
	set(trace, key == 'H' ? MX_WANT_ALLOCATIONS : MX_WANT_IO, is(text, "on"));
	return is(text, "on") || is(text, "off") ||
	       mx_fail(error, MX_ERROR_USAGE, "expected on or off");
}

static const struct argp_option options[] = {
	{ NULL, 's', "on|off|all|US[,API]", 0,
	  "Trace waits for locks, or those of at least US microseconds; API is n "
	  "(native), j (Java and the GIL) or nj",
	  0 },
	{ NULL, 'H', "on|off", 0, "Trace allocations and leaks", 0 },
	{ NULL, 'i', "on|off", 0, "Trace I/O", 0 },
	{ 0 },
};

/* Free with g_free(). */
static char *trace_describe(const MxProbe *probe)
{
	const Trace *trace = (const Trace *)probe;
	GString *text = g_string_new("tracing: ");

	if (trace->wanted & MX_WANT_SYNC && trace->threshold > ANY_WAIT)
		g_string_append_printf(text, "lock waits from %g us, ",
				       (double)trace->threshold / MX_MICROSECOND);
	else if (trace->wanted & MX_WANT_SYNC)
		g_string_append(text, trace->threshold ? "lock waits, " : "all lock calls, ");
	if (probe->wants_waits)
		g_string_append(text, "locks of runtimes, ");
	if (trace->wanted & MX_WANT_ALLOCATIONS)
		g_string_append(text, "heap, ");
	if (trace->wanted & MX_WANT_IO)
		g_string_append(text, "I/O, ");
	return g_string_free(g_string_truncate(text, text->len - strlen(", ")), FALSE);
}

static MxProcessTree *tree_of(const Trace *trace)
{
	return mx_recorder_tree(trace->probe.recorder);
}

static void turn_to(Trace *trace, MxTraced *traced)
{
	if (trace->traced && trace->traced != traced)
		mx_traced_catch_up(trace->traced);
	trace->traced = traced;
}

static void find_sender(Trace *trace, const MxSender *sender, int64_t time)
{
	MxEvent event = { .time = time, .pid = sender->pid, .tid = sender->tid };

	trace->tid = sender->tid;
	trace->thread = mx_recorder_thread(trace->probe.recorder, &event);
	if (!trace->thread)
		return;

	MxLiveProcess *process = trace->thread->process;
	MxTraced *traced = g_hash_table_lookup(trace->images, process);

	if (!traced)
		g_hash_table_insert(trace->images, process,
				    traced = mx_traced_new(&trace->shared, process));
	turn_to(trace, traced);
}

static void take_message(const MxSender *sender, const MxMessage *message, const void *more,
			 void *context)
{
	Trace *trace = context;

	if (sender->tid != trace->tid)
		find_sender(trace, sender, MAX(message->time, trace->shared.origin));
	if (trace->thread) {
		mx_traced_take(trace->traced, trace->thread, message, more);
	} else if (message->kind >= MX_MESSAGE_FREE) {
		bool is_recorded = mx_tree_process(tree_of(trace), sender->pid);

		trace->unplaced += is_recorded || (tree_of(trace)->follow.descendants &&
						   !tree_of(trace)->follow.only);
		if (is_recorded && message->kind <= MX_MESSAGE_RESIZE)
			trace->shared.lost_free = MAX(trace->shared.lost_free, message->time);
	}
}

static void drain(Trace *trace, int64_t horizon)
{
	trace->tid = 0;
	trace->thread = NULL;
	mx_buffer_reader_drain(trace->reader, horizon);
	turn_to(trace, NULL);
	trace->shared.lost_free = MAX(trace->shared.lost_free,
				      mx_buffer_reader_saw_damage(trace->reader)
					      ? horizon
					      : mx_buffer_reader_buffer(trace->reader)->lost_free);
}

static bool prepare(MxProbe *probe, char **command, GPtrArray *environment, GError **error)
{
	Trace *trace = (Trace *)probe;
	unsigned traced = trace->wanted;

	if (!traced)
		return true;
	if (!command)
		return mx_fail(error, MX_ERROR_USAGE,
			       "-s, -H and -i preload a library, so they need a program that mx "
			       "starts; -w on shows the waits of one that runs");

	char *setting = mx_preload_check(command[0], error) ? mx_preload_setting(error) : NULL;

	if (setting)
		g_ptr_array_add(environment, setting);
	if (!setting || !(trace->reader = mx_buffer_reader_new(take_message, trace, error)))
		return false;
	g_ptr_array_add(environment, mx_buffer_reader_setting(trace->reader));

	MxTraceBuffer *buffer = mx_buffer_reader_buffer(trace->reader);

	buffer->threshold = trace->threshold;
	buffer->traced =
		traced | MX_WANT_STARTS | (traced & MX_WANT_ALLOCATIONS ? MX_WANT_FREES : 0);
	return true;
}

static bool subscribe(MxProbe *probe, MxPerfEvents *events, GError **error)
{
	Trace *trace = (Trace *)probe;

	trace->shared.lags_on_mappings = !events;
	trace->shared.leaves_runtime_locks = events && trace->wanted & MX_WANT_SYNC;
	return events || trace->reader ||
	       mx_fail(error, MX_ERROR_UNSUPPORTED,
		       "the locks of Java and Python need perf_event_open, which is denied; `mx "
		       "doctor` says how to allow it");
}

static MxWant source_of(MxTraceEvent event)
{
	if (event <= MX_TRACE_SYNC_COUNT)
		return MX_WANT_SYNC;
	return event <= MX_TRACE_PEAK_BYTES ? MX_WANT_ALLOCATIONS : MX_WANT_IO;
}

static void declare(MxProbe *probe, MxManifest *manifest)
{
	Trace *trace = (Trace *)probe;

	trace->shared.origin = manifest->monotonic_ns;
	for (int event = 0; event < MX_TRACE_EVENTS; event++)
		trace->shared.events[event] =
			trace->wanted & source_of(event)
				? (int)mx_manifest_add_event(manifest, mx_trace_events[event].name,
							     mx_trace_events[event].title,
							     mx_trace_events[event].unit)
				: -1;
}

static void pause_trace(MxProbe *probe, bool paused)
{
	Trace *trace = (Trace *)probe;
	MxTraceBuffer *buffer = trace->reader ? mx_buffer_reader_buffer(trace->reader) : NULL;

	if (buffer)
		buffer->wanted = buffer->traced & (paused ? MX_WANT_STARTS | MX_WANT_FREES : ~0U);
}

static void start(MxProbe *probe, bool paused)
{
	Trace *trace = (Trace *)probe;
	g_autofree char *description = trace_describe(probe);

	trace->shared.frames = mx_recorder_frames(probe->recorder);
	trace->images = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)mx_traced_finish);
	mx_log_note(mx_recorder_log(probe->recorder), 0, "%s", description);
	pause_trace(probe, paused);
}

static void end_image(Trace *trace, MxLiveProcess *process)
{
	if (!g_hash_table_remove(trace->images, process) &&
	    !g_str_equal(process->info.origin, "fork") && !trace->shared.lags_on_mappings)
		mx_target_warn(
			&process->target,
			"%s was not traced: it is static or set-user-ID, runs as another user, "
			"in another namespace or under a low `ulimit -v`, or was started "
			"without mx's LD_PRELOAD",
			process->info.name);
}

static void before(MxProbe *probe, const MxEvent *event)
{
	Trace *trace = (Trace *)probe;
	bool execs = event->kind == MX_EVENT_EXEC;

	if (!trace->reader || (!execs && event->kind != MX_EVENT_EXIT))
		return;

	MxProcessTree *tree = tree_of(trace);
	MxLiveProcess *process = mx_tree_process(tree, event->pid);

	if (!process || (execs && tree->awaits_exec))
		return;
	/* Without perf an exec is seen late, and most earlier messages are the new image's. */
	if (!execs || !trace->shared.lags_on_mappings)
		drain(trace, event->time);
	if (execs || (g_hash_table_size(process->threads) == 1 &&
		      g_hash_table_contains(process->threads, GINT_TO_POINTER(event->tid))))
		end_image(trace, process);
}

static void end_round(MxProbe *probe, int64_t horizon, bool in_full)
{
	Trace *trace = (Trace *)probe;
	GHashTableIter iterator;
	MxTraced *traced;

	if (!trace->reader)
		return;
	trace->horizon = horizon - trace->shared.origin;
	if (horizon >= trace->next_sweep) {
		mx_buffer_reader_sweep(trace->reader);
		trace->next_sweep = horizon + SWEEP_INTERVAL;
	}
	drain(trace, horizon);
	g_hash_table_iter_init(&iterator, trace->images);
	while (g_hash_table_iter_next(&iterator, NULL, (void **)&traced))
		mx_traced_flush(traced, trace->horizon, in_full);
}

static void warn_of_loss(const Trace *trace, uint64_t count, const char *cause)
{
	if (count)
		mx_log_warn(mx_recorder_log(trace->probe.recorder), 0,
			    "%" PRIu64 " traced calls are missing, since %s%s", count, cause,
			    trace->wanted & MX_WANT_ALLOCATIONS
				    ? "; leaks may be missing, and the peak wrong"
				    : "");
}

static void warn_of_losses(const Trace *trace)
{
	const MxTraceBuffer *buffer = mx_buffer_reader_buffer(trace->reader);
	MxLog *log = mx_recorder_log(trace->probe.recorder);

	warn_of_loss(trace, buffer->dropped, "mx could not keep up");
	warn_of_loss(trace, trace->unplaced, "their threads ended before mx saw them");
	if (buffer->jumps)
		mx_log_warn(log, 0,
			    "signal handlers jumped out of traced calls, so those are missing, and "
			    "later ones may lack stacks");
	if (buffer->own_allocators)
		mx_log_warn(log, 0,
			    "a program has a malloc of its own, whose allocations are missing");
	if (buffer->foreigners)
		mx_log_warn(log, 0, "processes in other pid namespaces were not traced");
	if (mx_buffer_reader_saw_damage(trace->reader))
		mx_log_warn(log, 0, "a program overwrote mx's memory, so traced calls are missing");
}

static void finish(MxProbe *probe)
{
	Trace *trace = (Trace *)probe;
	g_autoptr(GList) processes = g_hash_table_get_values(tree_of(trace)->processes);

	for (GList *item = processes; trace->reader && item; item = item->next)
		if (((MxLiveProcess *)item->data)->info.start_ns + LONGEST_START < trace->horizon)
			end_image(trace, item->data);
	g_hash_table_unref(trace->images);
	if (trace->reader)
		warn_of_losses(trace);
	g_clear_pointer(&trace->reader, mx_buffer_reader_free);
}

static void clear(MxProbe *probe)
{
	g_clear_pointer(&((Trace *)probe)->reader, mx_buffer_reader_free);
}

const MxProbeType mx_probe_trace = {
	.size = sizeof(Trace),
	.options = options,
	.parse = trace_parse,
	.describe = trace_describe,
	.prepare = prepare,
	.subscribe = subscribe,
	.declare = declare,
	.start = start,
	.before = before,
	.end_round = end_round,
	.pause = pause_trace,
	.finish = finish,
	.clear = clear,
};
