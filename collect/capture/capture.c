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
#define MAX_FAMILY_DESCRIPTORS 16384
#define SPARE_DESCRIPTORS 24
/* Reading all of /proc again takes at most this part of the time, lest it cause the next loss. */
#define CATCH_UP_SHARE 10

struct MxCapture {
	MxCaptureRequest request;
	MxCaptureTerms terms;
	char *setback;
	MxSink sink, own_sink;
	int64_t paused_at; /* INT64_MAX while it is not */
	bool must_catch_up;
	int64_t next_catch_up;

	MxPerfEvents *events; /* NULL where perf can't be used at all */
	/* Perf or else the census tells of threads and mappings. */
	MxPerf *perf;
	MxCensus *census;
	GArray *attached; /* the processes that perf found running */

	MxSteering steering; /* its readers are NULL if no samples are taken */
};

static bool families_fit(const MxCapture *capture)
{
	const MxCaptureRequest *request = &capture->request;
	const MxPerfEvents *events = capture->events;
	int64_t threads = request->launching
				  ? 1
				  : mx_attach_count_threads(request->pid, request->descendants);
	int64_t needed = threads * mx_perf_events_family_size(events);

	return needed <= MAX_FAMILY_DESCRIPTORS &&
	       needed + 2 * (int64_t)events->cpus->len + SPARE_DESCRIPTORS <=
		       mx_host_descriptor_limit() * 3 / 4;
}

static bool open_families(MxCapture *capture, GError **error)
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
		return open_families(capture, error);
	if (families_fit(capture) && !open_families(capture, &problem) && errno != ENOMEM &&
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
	capture->setback = problem ? g_strdup(problem->message) : NULL;
	g_clear_pointer(&capture->events, mx_perf_events_free);
	return true;
}

static bool may_use_ptrace(const MxCapture *capture, GError **error)
{
	const char *setback = capture->setback;
	g_autoptr(GError) denial = NULL;

	if (capture->request.mode != MX_CAPTURE_PERF &&
	    mx_stops_are_allowed(capture->request.pid, &denial))
		return true;
	return mx_fail(error, MX_ERROR_UNSUPPORTED, "%s%s%s; `mx doctor` says how to allow more",
		       setback ?: "", setback && denial ? ", and " : "",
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

static MxCaptureTerms find_terms(const MxCapture *capture)
{
	const MxCaptureRequest *request = &capture->request;
	const MxPerfEvents *events = capture->events;
	MxCaptureTerms terms = { .mode = MX_CAPTURE_PERF,
				 .interval = request->interval,
				 .stack_bytes = MX_SAMPLE_STACK_BYTES,
				 .sees_every_process = capture->perf,
				 .capacity = MX_SECOND,
				 .setback = capture->setback };

	if (!events || request->mode == MX_CAPTURE_PTRACE) {
		terms.mode = MX_CAPTURE_PTRACE;
		if (request->has_default_interval)
			terms.interval = MX_DEFAULT_PTRACE_INTERVAL;
		return terms;
	}
	terms.kernel_frames = events->kernel_frames;
	terms.stack_bytes = events->stack_bytes;
	if (capture->perf && (events->samples || mx_perf_events_serve_probes(events)))
		terms.capacity = mx_perf_events_capacity(events);
	return terms;
}

MxCapture *mx_capture_new(const MxCaptureRequest *request, GError **error)
{
	if (request->system && !may_watch_system(error))
		return NULL;

	g_autoptr(MxCapture) capture = g_new0(MxCapture, 1);
	g_autoptr(GError) denial = NULL;
	MxPerfRequest wanted = { .interval = request->mode == MX_CAPTURE_PTRACE
						     ? 0
						     : mx_interval_off_beat(request->interval),
				 .for_readers = request->interval,
				 .launching = request->launching && !request->system,
				 .system = request->system,
				 .paused = request->paused,
				 .descendants = request->descendants };

	capture->request = *request;
	capture->paused_at = request->paused ? 0 : INT64_MAX;
	capture->events = mx_perf_events_new(&wanted, &denial);
	if (denial && request->mode != MX_CAPTURE_PTRACE)
		capture->setback = g_strdup(denial->message);
	if (!request->subscribe(capture->events, request->context, error) ||
	    (capture->events && !open_perf(capture, error)))
		return NULL;
	capture->terms = find_terms(capture);
	return (capture->terms.mode == MX_CAPTURE_PERF || may_use_ptrace(capture, error))
		       ? g_steal_pointer(&capture)
		       : NULL;
}

const MxCaptureTerms *mx_capture_terms(const MxCapture *capture)
{
	return &capture->terms;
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
	capture->next_catch_up = mx_clock_ration(start, CATCH_UP_SHARE);
}

static bool is_passed_over(MxCapture *capture, const MxEvent *event)
{
	if (event->kind == MX_EVENT_SAMPLE)
		return capture->steering.readers &&
		       mx_steering_passes_over(&capture->steering, event);
	if (event->kind != MX_EVENT_HIT)
		return false;
	return event->time > capture->paused_at ||
	       (capture->census && event->snapshot->registers.known &&
		!mx_census_explain(capture->census, event->pid,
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
	if (event->kind == MX_EVENT_HIT && capture->census)
		mx_census_note_thread(capture->census, event);
	capture->must_catch_up |= event->lost_others > 0;
	capture->sink.handle(event, capture->sink.context);
	if (!capture->steering.readers)
		return;

	MxWalkNeeds needs = capture->sink.needs(event->pid, event->tid, capture->sink.context);

	mx_steering_follow(&capture->steering, event, &needs);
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
	bool by_perf = events && capture->terms.mode == MX_CAPTURE_PERF;
	g_autoptr(GArray) cpus = events ? g_array_ref(events->cpus) : mx_host_cpus();

	return mx_readers_new(&(MxReaderSettings){
		.cpus = cpus,
		.samples = by_perf ? events->reader_rings->rings : NULL,
		.switches = events && capture->perf ? events->switches->rings : NULL,
		.interval = capture->terms.interval,
		.has_default_interval = capture->request.has_default_interval,
		.stack_bytes = by_perf ? mx_perf_events_reader_stack_bytes(events) : 0,
		.kernel_frames = capture->terms.kernel_frames,
		.reports_preemptions = events && capture->perf && has_waits(events) });
}

static void steer(MxCapture *capture)
{
	MxSteering *steering = &capture->steering;
	bool took_all = steering->takes_all;

	if (steering->readers)
		mx_steering_update(steering, mx_clock_now(), capture->paused_at != INT64_MAX);
	if (steering->takes_all != took_all)
		capture->sink.handle(&(MxEvent){ .kind = MX_EVENT_ALL_HITS,
						 .time = mx_clock_now(),
						 .weight = steering->takes_all },
				     capture->sink.context);
}

void mx_capture_start(MxCapture *capture, MxSink sink, int64_t origin)
{
	const MxCaptureRequest *request = &capture->request;

	capture->sink = sink;
	capture->own_sink = (MxSink){ .handle = pass_on, .context = capture };
	if (request->interval)
		capture->steering =
			(MxSteering){ make_readers(capture), capture->perf ? capture->events : NULL,
				      .may_take_all = !request->system };
	if (request->system)
		describe_system(capture, request->pid, origin);
	if (capture->attached)
		mx_attach_describe(capture->attached, false, origin, pass_on, capture);
	if (!capture->perf)
		capture->census = mx_census_new(request->pid, request->launching,
						request->descendants, &capture->own_sink, origin);
	steer(capture);
}

void mx_capture_pause(MxCapture *capture, bool paused)
{
	capture->paused_at = paused ? MIN(capture->paused_at, mx_clock_now()) : INT64_MAX;
	if (capture->perf)
		mx_perf_events_pause(capture->events, paused);
	steer(capture);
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

	g_autoptr(GArray) pids = capture->sink.running(capture->sink.context);

	if (capture->request.descendants)
		mx_attach_add_descendants(pids);
	mx_attach_describe(pids, false, time, pass_on, capture);
}

static MxHits *hits_of(const MxCapture *capture)
{
	return mx_readers_shared(capture->steering.readers)->hits;
}

void mx_capture_peek(MxCapture *capture, int64_t horizon, MxEventFunc handle, void *context)
{
	if (capture->perf)
		mx_perf_peek(capture->perf, horizon, handle, context);
	if (!capture->steering.readers)
		return;
	mx_hits_refresh(hits_of(capture));
	mx_hits_peek(hits_of(capture), horizon, handle, context);
}

static void report_hits(int64_t horizon, void *context)
{
	MxCapture *capture = context;

	if (capture->steering.readers)
		mx_hits_report(hits_of(capture), horizon, pass_on, capture);
}

void mx_capture_drain(MxCapture *capture, int64_t horizon, bool in_full)
{
	if (capture->steering.readers)
		mx_hits_refresh(hits_of(capture));
	if (capture->perf)
		mx_perf_drain(capture->perf, horizon,
			      &(MxPerfHandlers){ report_hits, pass_on, capture });
	report_hits(horizon, capture);
	if (capture->census)
		mx_census_take(capture->census, horizon, in_full);
	else if (capture->must_catch_up && horizon >= capture->next_catch_up)
		catch_up(capture, horizon);
	if (capture->perf)
		mx_perf_events_repeat_switches(capture->events, mx_clock_now());
	steer(capture);
}

void mx_capture_let_go(MxCapture *capture, bool lets_go)
{
	if (capture->steering.readers)
		mx_readers_allow_stops(capture->steering.readers, !lets_go);
}

void mx_capture_end(MxCapture *capture)
{
	g_clear_pointer(&capture->steering.readers, mx_readers_free);
	g_clear_pointer(&capture->perf, mx_perf_free);
	g_clear_pointer(&capture->events, mx_perf_events_free);
	g_clear_pointer(&capture->census, mx_census_free);
}

void mx_capture_free(MxCapture *capture)
{
	if (!capture)
		return;
	mx_capture_end(capture);
	g_clear_pointer(&capture->attached, g_array_unref);
	g_free(capture->setback);
	g_free(capture);
}
