#include "collect/probe/calls/watch.h"

#include <errno.h>
#include <sys/ioctl.h>

#include "common/base/error.h"

/* Less than for the clock, so that a ring holds more calls. */
#define STACK_BYTES 8192

/* One tracepoint on one thread. */
typedef struct {
	const MxCallWatch *watch;
	uint64_t tracepoint;
	pid_t tid;
	bool from_exec;
} ProbeJob;

/*
 * When a CPU passes between relatives, the kernel swaps their events to save time, and a uprobe
 * then goes from one process when the other exits. From 6.12 it leaves those that are read in
 * samples.
 */
static bool make_steady(struct perf_event_attr *attr)
{
	struct perf_event_attr steady = *attr;

	steady.inherit = 1;
	steady.sample_type |= PERF_SAMPLE_READ | PERF_SAMPLE_TID;
	if (!mx_perf_is_allowed(steady))
		return false;
	*attr = steady;
	return true;
}

void mx_call_watch_init(MxCallWatch *watch, MxPerfEvents *events, MxPerfHandler take_stack,
			MxPerfHandler take_hit, void *context)
{
	MxPerfKind kind = { .attr = { .type = PERF_TYPE_SOFTWARE,
				      .config = PERF_COUNT_SW_DUMMY,
				      .exclude_kernel = 1 },
			    .ring_part = 1,
			    .handle = take_stack,
			    .context = context,
			    .name = "calls" };

	mx_perf_events_widen_rings(events);
	watch->events = events;
	watch->stacks = mx_perf_events_add(events, &kind);
	watch->is_steady = make_steady(&kind.attr);
	kind.handle = take_hit;
	watch->hits = mx_perf_events_add(events, &kind);
}

/* It is off until it is complete. */
static int open_event(const ProbeJob *job, MxPerfKind *owner, uint64_t sample_type, int cpu)
{
	const MxPerfEvents *events = job->watch->events;
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.config = job->tracepoint,
		.sample_period = sample_type != 0,
		.sample_type = sample_type,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
		.inherit = 1,
		.inherit_thread = events->recent_kernel && !events->request.descendants,
		.disabled = 1,
		.enable_on_exec = job->from_exec && !events->paused,
		.exclude_callchain_kernel = 1,
		.exclude_callchain_user = 1,
	};

	if (sample_type & PERF_SAMPLE_STACK_USER) {
		attr.sample_regs_user = mx_registers_perf_mask();
		attr.sample_stack_user = STACK_BYTES;
	}

	int fd = mx_perf_open(attr, job->tid, cpu);

	if (fd >= 0)
		g_array_append_val(owner->fds, fd);
	return fd;
}

static bool enable(const ProbeJob *job, int fd)
{
	return job->from_exec || job->watch->events->paused ||
	       ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) == 0;
}

static bool open_samplers(const ProbeJob *job, MxPerfKind *kind, uint64_t sample_type)
{
	const GArray *cpus = job->watch->events->cpus;

	for (guint i = 0; i < cpus->len; i++) {
		int fd = open_event(job, kind, sample_type, g_array_index(cpus, int, i));

		if (fd < 0 ||
		    ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ((MxRing *)kind->rings->pdata[i])->fd) <
			    0 ||
		    !enable(job, fd))
			return false;
	}
	return true;
}

static bool open_counter(const ProbeJob *job, MxCallSite *site)
{
	g_autofree char *filter = g_strdup_printf(MX_SITE_FIELD " == %u", site->number);
	int fd = open_event(job, job->watch->hits, 0, -1);

	if (fd < 0 || ioctl(fd, PERF_EVENT_IOC_SET_FILTER, filter) < 0)
		return false;
	g_array_append_val(site->fds, fd);
	return enable(job, fd);
}

static bool open_all(const ProbeJob *job, MxCallSites *sites, unsigned first)
{
	for (unsigned i = first; i < sites->count; i++)
		if (!open_counter(job, &sites->sites[i]))
			return false;
	return open_samplers(job, job->watch->hits, MX_PERF_IDENTITY | PERF_SAMPLE_RAW) &&
	       open_samplers(job, job->watch->stacks, MX_PERF_SNAPSHOT);
}

static bool define(MxTracefs *tracefs, const MxCallSites *sites, uint64_t *id, GError **error)
{
	mx_tracefs_begin(tracefs);
	for (guint i = 0; i < sites->unprobed->len; i++) {
		const MxProbedFile *file = sites->unprobed->pdata[i];

		for (unsigned site = file->first; site < file->first + file->count; site++)
			if (!mx_tracefs_add(tracefs, file->fd, sites->sites[site].offset, site,
					    error))
				return false;
	}
	return mx_tracefs_end(tracefs, id, error);
}

bool mx_call_watch_probe(MxCallWatch *watch, MxTracefs *tracefs, MxCallSites *sites,
			 const GArray *tids, bool from_exec, GError **error)
{
	unsigned first = ((MxProbedFile *)sites->unprobed->pdata[0])->first;
	ProbeJob job = { .watch = watch, .from_exec = from_exec };

	if (!define(tracefs, sites, &job.tracepoint, error))
		return false;
	for (guint i = 0; i < tids->len; i++) {
		job.tid = g_array_index(tids, pid_t, i);
		if (!open_all(&job, sites, first) && errno != ESRCH)
			return mx_fail_errno(error, "cannot probe thread %d", job.tid);
	}
	return true;
}
