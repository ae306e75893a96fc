#include "collect/capture/perf_events.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "collect/capture/perf_record.h"
#include "collect/system/host.h"
#include "common/base/error.h"
#include "common/base/file.h"
#include "common/base/units.h"

#define KIB ((size_t)1024)
#define MAX_STACK_BYTES (32 * KIB)
#define MIN_STACK_BYTES (8 * KIB)
#define MAX_RING_BYTES (16384 * KIB)
#define MIN_RING_BYTES (32 * KIB)
#define ALL_RINGS_BYTES (1024 * KIB * KIB)
/* A sample ring should last this long, and stack copies shrink so that it lasts the minimum. */
#define WANTED_CAPACITY (250 * MX_MILLISECOND)
#define MIN_CAPACITY (60 * MX_MILLISECOND)

static struct perf_event_attr plain_event(uint64_t config)
{
	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = config,
		.sample_type = MX_PERF_IDENTITY,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.disabled = 1,
	};
}

static struct perf_event_attr inherited_event(const MxPerfEvents *events, uint64_t config,
					      bool paused)
{
	struct perf_event_attr attr = plain_event(config);

	attr.inherit = 1;
	attr.inherit_thread = events->recent_kernel && !events->request.descendants;
	attr.enable_on_exec = events->request.launching && !paused;
	attr.disabled = events->request.launching || paused;
	return attr;
}

static struct perf_event_attr task_event(const MxPerfEvents *events)
{
	struct perf_event_attr attr = inherited_event(events, PERF_COUNT_SW_DUMMY, false);

	attr.task = attr.comm = attr.comm_exec = attr.mmap = attr.mmap2 = 1;
	attr.build_id = events->recent_kernel;
	/* mx is woken at once, to open a mapped file before it can be deleted. */
	attr.watermark = 1;
	attr.wakeup_watermark = 1;
	return attr;
}

static struct perf_event_attr sample_event(const MxPerfEvents *events)
{
	struct perf_event_attr attr =
		inherited_event(events, PERF_COUNT_SW_CPU_CLOCK, events->request.paused);

	attr.sample_period = events->request.interval;
	attr.sample_type = MX_PERF_SNAPSHOT;
	attr.sample_regs_user = mx_registers_perf_mask();
	attr.sample_stack_user = events->stack_bytes;
	attr.exclude_kernel = attr.exclude_callchain_kernel = !events->kernel_frames;
	attr.exclude_callchain_user = 1;
	return attr;
}

/*
 * A thread reports its counts for all CPUs from the one that it exits on. A ring tolerates no two
 * writers at once, so these can't share the samples' rings.
 */
static struct perf_event_attr exit_event(const MxPerfEvents *events)
{
	struct perf_event_attr attr =
		inherited_event(events, PERF_COUNT_SW_TASK_CLOCK, events->request.paused);

	attr.inherit_stat = 1;
	return attr;
}

static int open_event(struct perf_event_attr attr, pid_t tid, int cpu)
{
	return (int)syscall(SYS_perf_event_open, &attr, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

static bool is_allowed(struct perf_event_attr attr)
{
	mx_autofd int fd = open_event(attr, 0, -1);

	return fd >= 0;
}

static size_t round_up_to_power_of_two(size_t size)
{
	return (size_t)1 << g_bit_storage(size - 1);
}

static void set_ring_size(MxPerfEvents *events, size_t size)
{
	size_t records = MAX(MIN_CAPACITY / (events->request.interval ?: MX_SECOND), 4);

	events->sample_ring_bytes = size;
	events->stack_bytes = CLAMP(size / records / KIB * KIB, MIN_STACK_BYTES, MAX_STACK_BYTES);
}

MxPerfEvents *mx_perf_events_new(const MxPerfRequest *request, GError **error)
{
	struct perf_event_attr with_kernel = plain_event(PERF_COUNT_SW_CPU_CLOCK);
	struct perf_event_attr recent = with_kernel;

	if (!is_allowed(recent)) {
		mx_fail(error, MX_ERROR_UNSUPPORTED, "perf_event_open is %s",
			errno == EACCES || errno == EPERM ? "denied" : "not available");
		return NULL;
	}
	with_kernel.exclude_kernel = 0;
	recent.inherit = recent.inherit_thread = 1;

	MxPerfEvents *events = g_new0(MxPerfEvents, 1);

	events->request = *request;
	events->kernel_frames = is_allowed(with_kernel);
	events->recent_kernel = is_allowed(recent);
	events->cpus = mx_host_cpus();
	events->sample_rings = g_ptr_array_new_with_free_func((GDestroyNotify)mx_ring_free);
	events->task_rings = g_ptr_array_new_with_free_func((GDestroyNotify)mx_ring_free);
	events->exit_rings = g_ptr_array_new_with_free_func((GDestroyNotify)mx_ring_free);
	events->fds = g_array_new(FALSE, FALSE, sizeof(int));
	g_array_set_clear_func(events->fds, (GDestroyNotify)mx_close);
	events->sample_fds = g_array_new(FALSE, FALSE, sizeof(int));
	events->count_fds = g_array_new(FALSE, FALSE, sizeof(int));
	events->paused = request->paused;
	events->families = g_hash_table_new(NULL, NULL);

	size_t records = MAX(WANTED_CAPACITY / (request->interval ?: MX_SECOND), 32);
	size_t most = MIN(MAX_RING_BYTES, ALL_RINGS_BYTES / 2 / events->cpus->len);

	set_ring_size(events, round_up_to_power_of_two(MIN(records * MAX_STACK_BYTES, most)));
	return events;
}

static int add_event(MxPerfEvents *events, struct perf_event_attr attr, pid_t tid, int cpu)
{
	int fd = open_event(attr, tid, cpu);
	uint64_t id;

	if (fd < 0)
		return -1;
	g_array_append_val(events->fds, fd);
	if (ioctl(fd, PERF_EVENT_IOC_ID, &id) == 0)
		g_hash_table_insert(events->families, GSIZE_TO_POINTER(id),
				    GUINT_TO_POINTER(events->family_count));
	if (attr.config != PERF_COUNT_SW_DUMMY)
		g_array_append_val(attr.sample_period ? events->sample_fds : events->count_fds, fd);
	return fd;
}

/* Fails with ENOMEM if the user may not lock that much more. */
static bool add_ring(GPtrArray *rings, int fd, size_t size)
{
	MxRing *ring = mx_ring_new(fd, size);

	if (ring)
		g_ptr_array_add(rings, ring);
	else if (errno == EPERM)
		errno = ENOMEM;
	return ring;
}

static bool watch_each_cpu(MxPerfEvents *events, struct perf_event_attr attr, pid_t tid,
			   GPtrArray *rings, size_t ring_bytes)
{
	for (guint i = 0; i < events->cpus->len; i++) {
		int fd = add_event(events, attr, tid, g_array_index(events->cpus, int, i));

		if (fd < 0)
			return false;
		if (i < rings->len ? ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT,
					   ((MxRing *)rings->pdata[i])->fd) < 0
				   : !add_ring(rings, fd, ring_bytes))
			return false;
	}
	return true;
}

static bool open_family(MxPerfEvents *events, pid_t tid)
{
	size_t task_ring_bytes = CLAMP(events->sample_ring_bytes / 16, 32 * KIB, 256 * KIB);

	events->family_count++;
	return watch_each_cpu(events, task_event(events), tid, events->task_rings,
			      task_ring_bytes) &&
	       (!events->request.interval ||
		watch_each_cpu(events, sample_event(events), tid, events->sample_rings,
			       events->sample_ring_bytes)) &&
	       watch_each_cpu(events, exit_event(events), tid, events->exit_rings,
			      task_ring_bytes / 2);
}

static void close_all(MxPerfEvents *events)
{
	g_ptr_array_set_size(events->sample_rings, 0);
	g_ptr_array_set_size(events->task_rings, 0);
	g_ptr_array_set_size(events->exit_rings, 0);
	g_array_set_size(events->fds, 0);
	g_array_set_size(events->sample_fds, 0);
	g_array_set_size(events->count_fds, 0);
	events->family_count = 0;
}

bool mx_perf_events_watch(MxPerfEvents *events, pid_t tid, GError **error)
{
	while (!open_family(events, tid)) {
		if (errno == ENOMEM && events->family_count == 1 &&
		    events->sample_ring_bytes > MIN_RING_BYTES) {
			close_all(events);
			set_ring_size(events, events->sample_ring_bytes / 2);
		} else if (errno == ENOMEM) {
			return mx_fail_errno(error,
					     "no room for perf's buffers (raise `ulimit -l`)");
		} else if (errno == EMFILE) {
			return mx_fail_errno(error,
					     "each thread takes %u descriptors (raise `ulimit -n`)",
					     3 * events->cpus->len);
		} else {
			return mx_fail_errno(error, "cannot watch thread %d", tid);
		}
	}
	return true;
}

static void switch_events(const GArray *fds, bool on)
{
	for (guint i = 0; i < fds->len; i++)
		ioctl(g_array_index(fds, int, i),
		      on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

void mx_perf_events_pause(MxPerfEvents *events, bool paused)
{
	events->paused = paused;
	switch_events(events->sample_fds, !paused && !events->muted);
	switch_events(events->count_fds, !paused);
}

void mx_perf_events_mute(MxPerfEvents *events, bool muted)
{
	if (muted != events->muted && !events->paused)
		switch_events(events->sample_fds, !muted);
	events->muted = muted;
}

int64_t mx_perf_events_capacity(const MxPerfEvents *events)
{
	return (int64_t)(events->sample_ring_bytes / events->stack_bytes) *
	       (events->request.interval ?: MX_SECOND);
}

void mx_perf_events_free(MxPerfEvents *events)
{
	if (!events)
		return;
	g_ptr_array_unref(events->sample_rings);
	g_ptr_array_unref(events->task_rings);
	g_ptr_array_unref(events->exit_rings);
	g_array_unref(events->fds);
	g_array_unref(events->sample_fds);
	g_array_unref(events->count_fds);
	g_array_unref(events->cpus);
	g_hash_table_unref(events->families);
	g_free(events);
}
