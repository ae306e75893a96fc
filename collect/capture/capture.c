#include "collect/capture/capture.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "collect/capture/attach.h"
#include "collect/capture/interval.h"
#include "collect/capture/perf/enable.h"
#include "collect/capture/perf/merge.h"
#include "collect/capture/proc_poll.h"
#include "collect/capture/readers/stops.h"
#include "collect/capture/sampler_choice.h"
#include "collect/system/clock.h"
#include "collect/system/host.h"
#include "collect/system/proc.h"
#include "common/base/error.h"

/* More events than this take long to open, and slow every thread that the program starts. */
#define MAX_EVENT_SET_DESCRIPTORS 16384
#define SPARE_DESCRIPTORS 24
/* Reading all of /proc again takes at most this part of the time, lest it cause the next loss. */
#define CATCH_UP_SHARE 10

struct MxCapture {
	MxCaptureRequest request;
	MxCaptureMethod method;
	char *fallback;
	MxSink sink, own_sink;
	int64_t paused_at; /* INT64_MAX while it is not */
	bool must_catch_up;
	int64_t next_catch_up;

	MxPerfEvents *events; /* NULL where perf can't be used at all */
	/* Perf or else polling /proc tells of threads and mappings. */
	MxPerf *perf;
	MxProcPoll *poller;
	GArray *attached; /* the processes that perf found running */

	MxSamplerChoice choice; /* its readers are NULL if no samples are taken */
};

static bool event_sets_fit(const MxCapture *capture)
{
	const MxCaptureRequest *request = &capture->request;
	const MxPerfEvents *events = capture->events;
	int64_t threads = request->launching
				  ? 1
				  : mx_attach_count_threads(request->pid, request->descendants);
	int64_t needed = threads * mx_perf_events_event_set_size(events);

	return needed <= MAX_EVENT_SET_DESCRIPTORS &&
	       needed + 2 * (int64_t)events->cpus->len + SPARE_DESCRIPTORS <=
		       mx_host_descriptor_limit() * 3 / 4;
}

static bool open_event_sets(MxCapture *capture, GError **error)
{
	const MxCaptureRequest *request = &capture->request;
	MxPerfEvents *events = capture->events;

	if (request->launching || request->system
		    ? !mx_perf_events_watch(events, request->system ? -1 : request->pid, error)
		    : !(capture->attached = mx_attach_watch(events, request->pid, error)))
		return false;
	capture->perf = mx_perf_new(events);
	return true;
}

/* Where there is no room for events that every thread inherits, the readers can do without. */
static bool open_perf(MxCapture *capture, GError **error)
{
	MxPerfEvents *events = capture->events;
	g_autoptr(GError) problem = NULL;

	if (capture->request.system || mx_perf_events_serve_probes(events))
		return open_event_sets(capture, error);
	if (event_sets_fit(capture) && !open_event_sets(capture, &problem) && errno != ENOMEM &&
	    errno != EMFILE) {
		g_propagate_error(error, g_steal_pointer(&problem));
		return false;
	}
	if (capture->perf)
		return true;
	g_clear_error(&problem);
	if (capture->request.mode != MX_CAPTURE_PTRACE &&
	    mx_perf_events_open_for_readers(events, &problem))
		return mx_attach_may_watch(capture->request.pid, error);
	capture->fallback = problem ? g_strdup(problem->message) : NULL;
	g_clear_pointer(&capture->events, mx_perf_events_free);
	return true;
}

static bool may_use_ptrace(const MxCapture *capture, GError **error)
{
	const char *fallback = capture->fallback;
	g_autoptr(GError) denial = NULL;

	if (capture->request.mode != MX_CAPTURE_PERF &&
	    mx_stops_are_allowed(capture->request.pid, &denial))
		return true;
	return mx_fail(error, MX_ERROR_UNSUPPORTED, "%s%s%s; `mx doctor` says how to allow more",
		       fallback ?: "", fallback && denial ? ", and " : "",
		       denial ? denial->message : "");
}

static bool may_watch_system(GError **error)
{
	if (!mx_perf_allows_system())
		return mx_fail(
			error, MX_ERROR_UNSUPPORTED,
			"--system needs perf_event_open for all processes, which takes root, "
			"CAP_PERFMON or kernel.perf_event_paranoid 0; `mx doctor` says how to "
			"allow it");
	return mx_proc_is_own() || mx_fail(error, MX_ERROR_UNSUPPORTED,
					   "--system needs the /proc of its own pid namespace, as "
					   "`unshare --mount-proc` gives");
}

static MxCaptureMethod find_method(const MxCapture *capture)
{
	const MxCaptureRequest *request = &capture->request;
	const MxPerfEvents *events = capture->events;
	MxCaptureMethod method = { .mode = MX_CAPTURE_PERF,
				   .interval = request->interval,
				   .stack_bytes = MX_SAMPLE_STACK_BYTES,
				   .sees_every_process = capture->perf,
				   .capacity = MX_SECOND,
				   .fallback = capture->fallback };

	if (!events || request->mode == MX_CAPTURE_PTRACE) {
		method.mode = MX_CAPTURE_PTRACE;
		if (request->has_default_interval)
			method.interval = MX_DEFAULT_PTRACE_INTERVAL;
		return method;
	}
	method.kernel_frames = events->kernel_frames;
	method.stack_bytes = events->stack_bytes;
	if (capture->perf && (events->samples || mx_perf_events_serve_probes(events)))
		method.capacity = mx_perf_events_capacity(events);
	return method;
}

MxCapture *mx_capture_new(const MxCaptureRequest *request, GError **error)
{
	if (request->system && !may_watch_system(error))
		return NULL;

	g_autoptr(MxCapture) capture = g_new0(MxCapture, 1);
	g_autoptr(GError) denial = NULL;
	MxPerfRequest wanted = { .interval =
					 request->mode == MX_CAPTURE_PTRACE
						 ? 0
						 : mx_interval_avoid_aliasing(request->interval),
				 .for_readers = request->interval,
				 .launching = request->launching && !request->system,
				 .system = request->system,
				 .paused = request->paused,
				 .descendants = request->descendants };

	capture->request = *request;
	capture->paused_at = request->paused ? 0 : INT64_MAX;
	capture->events = mx_perf_events_new(&wanted, &denial);
	if (denial && request->mode != MX_CAPTURE_PTRACE)
		capture->fallback = g_strdup(denial->message);
	if (!request->subscribe(capture->events, request->context, error) ||
	    (capture->events && !open_perf(capture, error)))
		return NULL;
	capture->method = find_method(capture);
	return (capture->method.mode == MX_CAPTURE_PERF || may_use_ptrace(capture, error))
		       ? g_steal_pointer(&capture)
		       : NULL;
}

const MxCaptureMethod *mx_capture_method(const MxCapture *capture)
{
	return &capture->method;
}

static void pass_on(const MxEvent *event, void *context);

/* As with `docker exec`: its parent is not there to inherit mappings from. */
static void describe_newcomer(MxCapture *capture, const MxEvent *event)
{
	g_autoptr(GArray) pids = g_array_new(FALSE, FALSE, sizeof(pid_t));

	g_array_append_val(pids, event->pid);
	mx_attach_describe(pids, true, event->time, pass_on, capture);
}

static void describe_system(MxCapture *capture, pid_t known, int64_t time)
{
	g_autoptr(GArray) pids = mx_proc_processes();
	int64_t start = mx_clock_used();
	pid_t self = getpid();

	for (guint i = pids->len; i-- > 0;)
		if (g_array_index(pids, pid_t, i) == self || g_array_index(pids, pid_t, i) == known)
			g_array_remove_index(pids, i);
	mx_attach_describe(pids, true, time, pass_on, capture);
	capture->next_catch_up = mx_clock_next_due(start, CATCH_UP_SHARE);
}

static bool is_passed_over(MxCapture *capture, const MxEvent *event)
{
	if (event->kind == MX_EVENT_SAMPLE)
		return capture->choice.readers &&
		       mx_sampler_choice_passes_over(&capture->choice, event);
	if (event->kind != MX_EVENT_READER_SAMPLE)
		return false;
	return event->time > capture->paused_at ||
	       (capture->poller && event->snapshot->registers.known &&
		!mx_proc_poll_cover_pc(capture->poller, event->pid,
				       event->snapshot->registers.value[MX_REG_PC]));
}

static void pass_on(const MxEvent *event, void *context)
{
	MxCapture *capture = context;

	if (event->kind == MX_EVENT_FORK && capture->request.system && !event->parent_pid) {
		describe_newcomer(capture, event);
		return;
	}
	if (is_passed_over(capture, event))
		return;
	if (event->kind == MX_EVENT_READER_SAMPLE && capture->poller)
		mx_proc_poll_note_thread(capture->poller, event);
	capture->must_catch_up |= event->lost_others > 0;
	capture->sink.handle(event, capture->sink.context);
	if (!capture->choice.readers)
		return;

	MxWalkRequirements requirements =
		capture->sink.requirements(event->pid, event->tid, capture->sink.recorder);

	mx_sampler_choice_follow(&capture->choice, event, &requirements);
}

static bool has_waits(const MxPerfEvents *events)
{
	for (guint i = 0; i < events->kinds->len; i++) {
		const MxPerfKind *kind = events->kinds->pdata[i];

		if (kind->handle && kind->attr.context_switch)
			return true;
	}
	return false;
}

static MxReaders *make_readers(const MxCapture *capture)
{
	const MxPerfEvents *events = capture->events;
	bool by_perf = events && capture->method.mode == MX_CAPTURE_PERF;
	g_autoptr(GArray) cpus = events ? g_array_ref(events->cpus) : mx_host_cpus();

	return mx_readers_new(&(MxReaderSettings){
		.cpus = cpus,
		.samples = by_perf ? events->reader_rings->rings : NULL,
		.switches = events && capture->perf ? events->switches->rings : NULL,
		.interval = capture->method.interval,
		.has_default_interval = capture->request.has_default_interval,
		.stack_bytes = by_perf ? mx_perf_events_reader_stack_bytes(events) : 0,
		.kernel_frames = capture->method.kernel_frames,
		.reports_preemptions = events && capture->perf && has_waits(events) });
}

static void choose_sampler(MxCapture *capture)
{
	MxSamplerChoice *choice = &capture->choice;
	bool took_all = choice->takes_all;

	if (choice->readers)
		mx_sampler_choice_update(choice, mx_clock_now(), capture->paused_at != INT64_MAX);
	if (choice->takes_all != took_all)
		capture->sink.handle(&(MxEvent){ .kind = MX_EVENT_ONLY_READERS,
						 .time = mx_clock_now(),
						 .weight = choice->takes_all },
				     capture->sink.context);
}

void mx_capture_start(MxCapture *capture, MxSink sink, int64_t origin)
{
	const MxCaptureRequest *request = &capture->request;

	capture->sink = sink;
	capture->own_sink = (MxSink){ .handle = pass_on, .context = capture };
	if (request->interval)
		capture->choice = (MxSamplerChoice){ make_readers(capture),
						     capture->perf ? capture->events : NULL,
						     .may_take_all = !request->system };
	if (request->system)
		describe_system(capture, request->pid, origin);
	if (capture->attached)
		mx_attach_describe(capture->attached, false, origin, pass_on, capture);
	if (!capture->perf)
		capture->poller =
			mx_proc_poll_new(request->pid, request->launching, request->descendants,
					 &capture->own_sink, origin);
	choose_sampler(capture);
}

void mx_capture_pause(MxCapture *capture, bool paused)
{
	capture->paused_at = paused ? MIN(capture->paused_at, mx_clock_now()) : INT64_MAX;
	if (capture->perf)
		mx_perf_events_pause(capture->events, paused);
	choose_sampler(capture);
}

void mx_capture_wait(MxCapture *capture, int fd, int64_t timeout)
{
	struct timespec limit = mx_timespec(timeout);

	if (capture->perf)
		mx_perf_wait(capture->perf, fd, timeout);
	else
		ppoll(&(struct pollfd){ fd, POLLIN, 0 }, 1, &limit, NULL);
}

/* Lost events may have been of new processes and mappings, which /proc still knows about. */
static void catch_up(MxCapture *capture, int64_t time)
{
	capture->must_catch_up = false;
	if (capture->request.system) {
		describe_system(capture, 0, time);
		return;
	}

	g_autoptr(GArray) pids = capture->sink.running(capture->sink.recorder);

	if (capture->request.descendants)
		mx_attach_add_descendants(pids);
	mx_attach_describe(pids, false, time, pass_on, capture);
}

static MxSampleQueue *queue_of(const MxCapture *capture)
{
	return mx_readers_shared(capture->choice.readers)->queue;
}

void mx_capture_peek(MxCapture *capture, int64_t horizon, MxEventFunc handle, void *context)
{
	if (capture->perf)
		mx_perf_peek(capture->perf, horizon, handle, context);
	if (!capture->choice.readers)
		return;
	mx_sample_queue_refresh(queue_of(capture));
	mx_sample_queue_peek(queue_of(capture), horizon, handle, context);
}

static void report_queued(int64_t horizon, void *context)
{
	MxCapture *capture = context;

	if (capture->choice.readers)
		mx_sample_queue_report(queue_of(capture), horizon, pass_on, capture);
}

void mx_capture_drain(MxCapture *capture, int64_t horizon, bool in_full)
{
	if (capture->choice.readers)
		mx_sample_queue_refresh(queue_of(capture));
	if (capture->perf)
		mx_perf_drain(capture->perf, horizon,
			      &(MxPerfHandlers){ report_queued, pass_on, capture });
	report_queued(horizon, capture);
	if (capture->poller)
		mx_proc_poll_run(capture->poller, horizon, in_full);
	else if (capture->must_catch_up && horizon >= capture->next_catch_up)
		catch_up(capture, horizon);
	if (capture->perf)
		mx_perf_events_repeat_switches(capture->events, mx_clock_now());
	choose_sampler(capture);
}

void mx_capture_let_go(MxCapture *capture, bool lets_go)
{
	if (capture->choice.readers)
		mx_readers_allow_stops(capture->choice.readers, !lets_go);
}

void mx_capture_end(MxCapture *capture)
{
	g_clear_pointer(&capture->choice.readers, mx_readers_free);
	g_clear_pointer(&capture->perf, mx_perf_free);
	g_clear_pointer(&capture->events, mx_perf_events_free);
	g_clear_pointer(&capture->poller, mx_proc_poll_free);
}

void mx_capture_free(MxCapture *capture)
{
	if (!capture)
		return;
	mx_capture_end(capture);
	g_clear_pointer(&capture->attached, g_array_unref);
	g_free(capture->fallback);
	g_free(capture);
}
