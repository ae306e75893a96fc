#include "collect/capture/capture.h"

#include <poll.h>
#include <unistd.h>

#include "collect/capture/attach.h"
#include "collect/capture/census.h"
#include "collect/capture/copy.h"
#include "collect/capture/perf.h"
#include "collect/capture/ptrace.h"
#include "collect/system/clock.h"
#include "collect/system/proc.h"
#include "common/base/error.h"

/* A Python process that has just run a program is likely to run another. */
#define MUTE_DELAY (200 * MX_MILLISECOND)
#define LONG_ROUND (500 * MX_MICROSECOND)
#define MAX_POSTPONED 2
/* Reading all of /proc again takes at most this part of the time, lest it cause the next loss. */
#define CATCH_UP_SHARE 10

struct MxCapture {
	MxCaptureRequest request;
	MxCaptureTerms terms;
	char *setback;
	MxSink sink, own_sink;
	bool paused;
	bool must_catch_up;
	int64_t horizon; /* of the last round */
	unsigned postponed;
	int64_t perf_needed; /* when there last was a process for it to sample */
	int64_t next_catch_up;

	/* Perf or else the census tells of threads and mappings. */
	MxPerf *perf;
	MxCensus *census;
	GArray *attached; /* the processes that perf found running */

	MxStops *stops;
	MxPtrace *ptrace;
};

static bool open_perf(MxCapture *capture, MxPerfEvents *taken, GError **error)
{
	const MxCaptureRequest *request = &capture->request;
	g_autoptr(MxPerfEvents) events = taken;

	if (!request->subscribe(events, request->context, error))
		return false;
	if (request->launching || request->system
		    ? !mx_perf_events_watch(events, request->system ? -1 : request->pid, error)
		    : !(capture->attached = mx_attach_watch(events, request->pid, error)))
		return false;
	if (request->mode != MX_CAPTURE_PTRACE)
		capture->terms = (MxCaptureTerms){ .mode = MX_CAPTURE_PERF,
						   .interval = request->perf_interval,
						   .stack_bytes = events->stack_bytes,
						   .kernel_frames = events->kernel_frames,
						   .capacity = mx_perf_events_capacity(events) };
	capture->terms.sees_every_process = true;
	capture->perf = mx_perf_new(g_steal_pointer(&events));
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

MxCapture *mx_capture_new(const MxCaptureRequest *request, GError **error)
{
	if (request->system && !may_watch_system(error))
		return NULL;

	g_autoptr(MxCapture) capture = g_new0(MxCapture, 1);
	g_autoptr(GError) denial = NULL;
	MxPerfEvents *events = mx_perf_events_new(
		&(MxPerfRequest){
			.interval = request->mode == MX_CAPTURE_PTRACE ? 0 : request->perf_interval,
			.launching = request->launching && !request->system,
			.system = request->system,
			.paused = request->paused,
			.descendants = request->descendants },
		&denial);

	capture->request = *request;
	capture->paused = request->paused;
	capture->terms = (MxCaptureTerms){ .mode = MX_CAPTURE_PTRACE,
					   .interval = request->ptrace_interval,
					   .stack_bytes = sizeof(MxStackCopy),
					   .capacity = 10 * MX_SECOND };
	if (events ? !open_perf(capture, events, error)
		   : !request->subscribe(NULL, request->context, error))
		return NULL;
	if (!events && request->mode != MX_CAPTURE_PTRACE)
		capture->terms.setback = capture->setback = g_strdup(denial->message);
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
	int64_t start = mx_clock_now();
	pid_t self = getpid();

	for (guint i = pids->len; i-- > 0;)
		if (g_array_index(pids, pid_t, i) == self || g_array_index(pids, pid_t, i) == known)
			g_array_remove_index(pids, i);
	mx_attach_describe(pids, true, time, pass_on, capture);
	capture->next_catch_up = mx_clock_ration(start, CATCH_UP_SHARE);
}

static void pass_on(const MxEvent *event, void *context)
{
	MxCapture *capture = context;

	if (event->kind == MX_EVENT_FORK && capture->request.system && !event->parent_pid) {
		describe_newcomer(capture, event);
		return;
	}
	if (event->kind == MX_EVENT_SAMPLE && capture->ptrace &&
	    mx_ptrace_takes(capture->ptrace, event->pid))
		return;
	if (event->kind == MX_EVENT_HELD && capture->census && event->snapshot->registers.known &&
	    !mx_census_explain(capture->census, event->pid,
			       event->snapshot->registers.value[MX_REG_PC]))
		return;
	capture->must_catch_up |= event->lost_others > 0;
	capture->sink.handle(event, capture->sink.context);
	if (event->kind == MX_EVENT_EXEC)
		capture->perf_needed = event->time;
	if (capture->ptrace)
		mx_ptrace_follow(capture->ptrace, event);
}

static MxNeed ask_need(pid_t pid, void *context)
{
	const MxCapture *capture = context;

	return capture->sink.need(pid, capture->sink.context);
}

void mx_capture_start(MxCapture *capture, MxSink sink, int64_t origin)
{
	const MxCaptureRequest *request = &capture->request;

	capture->sink = sink;
	capture->own_sink = (MxSink){ .handle = pass_on, .need = ask_need, .context = capture };
	if (request->mode != MX_CAPTURE_PERF && request->ptrace_interval) {
		capture->stops = mx_stops_new();
		capture->ptrace =
			mx_ptrace_new(capture->stops, request->ptrace_interval,
				      capture->terms.mode == MX_CAPTURE_PTRACE ? MX_NEED_SNAPSHOTS
									       : MX_NEED_STOPS,
				      &capture->own_sink);
	}
	if (request->system)
		describe_system(capture, request->pid, origin);
	if (capture->attached)
		mx_attach_describe(capture->attached, false, origin, pass_on, capture);
	else if (request->launching && capture->ptrace)
		mx_ptrace_follow(capture->ptrace, &(MxEvent){ .kind = MX_EVENT_FOUND,
							      .pid = request->pid,
							      .tid = request->pid });
	if (!capture->perf)
		capture->census = mx_census_new(request->pid, request->launching,
						request->descendants, &capture->own_sink, origin);
}

void mx_capture_pause(MxCapture *capture, bool paused)
{
	capture->paused = paused;
	if (capture->perf)
		mx_perf_pause(capture->perf, paused);
}

void mx_capture_wait(MxCapture *capture, int fd, int64_t timeout)
{
	if (capture->ptrace && !capture->paused)
		timeout = CLAMP(mx_ptrace_deadline(capture->ptrace) - mx_clock_now(), 0, timeout);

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

void mx_capture_peek(MxCapture *capture, int64_t horizon, MxEventFunc handle, void *context)
{
	if (capture->perf)
		mx_perf_peek(capture->perf, horizon, handle, context);
}

void mx_capture_drain(MxCapture *capture, int64_t horizon)
{
	capture->horizon = horizon;
	if (capture->census) {
		mx_census_take(capture->census, horizon);
		return;
	}
	mx_perf_drain(capture->perf, horizon, pass_on, capture);
	if (capture->must_catch_up && horizon >= capture->next_catch_up)
		catch_up(capture, horizon);
	/* perf can't stop sampling one process that has inherited its events, only all. */
	if (!capture->ptrace || capture->request.system || !mx_ptrace_takes_all(capture->ptrace))
		capture->perf_needed = horizon;
	mx_perf_mute(capture->perf, horizon - capture->perf_needed > MUTE_DELAY);
}

void mx_capture_serve(MxCapture *capture)
{
	if (capture->ptrace && !capture->paused)
		mx_ptrace_serve(capture->ptrace);
	else if (capture->stops)
		mx_stops_serve(capture->stops, NULL);
}

bool mx_capture_sample(MxCapture *capture)
{
	mx_capture_serve(capture);
	if (!capture->ptrace || capture->paused ||
	    mx_clock_now() < mx_ptrace_deadline(capture->ptrace))
		return false;
	/* During a long round the program may have mapped code that its stack can't do without. */
	if (mx_clock_now() - capture->horizon > LONG_ROUND && capture->postponed++ < MAX_POSTPONED)
		return false;
	capture->postponed = 0;
	mx_ptrace_tick(capture->ptrace);
	return true;
}

void mx_capture_let_go(MxCapture *capture)
{
	if (capture->stops)
		mx_stops_settle(capture->stops);
}

void mx_capture_end(MxCapture *capture)
{
	g_clear_pointer(&capture->perf, mx_perf_free);
	g_clear_pointer(&capture->census, mx_census_free);
	g_clear_pointer(&capture->ptrace, mx_ptrace_free);
}

void mx_capture_free(MxCapture *capture)
{
	if (!capture)
		return;
	mx_capture_end(capture);
	mx_capture_let_go(capture);
	g_clear_pointer(&capture->stops, mx_stops_free);
	g_clear_pointer(&capture->attached, g_array_unref);
	g_free(capture->setback);
	g_free(capture);
}
