#include "collect/capture/perf/events.h"

#include <errno.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "collect/system/host.h"
#include "common/base/array.h"
#include "common/base/error.h"
#include "common/base/file.h"
#include "common/base/units.h"

#define KIB ((size_t)1024)
#define MAX_RING_BYTES (16384 * KIB)
#define LEAST_EXTENDED_RING_BYTES (4096 * KIB)
#define ALL_RINGS_BYTES (1024 * KIB * KIB)
/* A sample ring should last this long. */
#define WANTED_CAPACITY (250 * MX_MILLISECOND)
/* If it would not last this long, the copies of stacks are shorter. */
#define LEAST_CAPACITY (60 * MX_MILLISECOND)
#define SHORT_STACK_BYTES (30 * KIB)
/* With less than this for the samples' rings, the readers take all samples. */
#define LEAST_SAMPLE_RING_BYTES (256 * KIB)
/* The other rings keep this much until then, and after that shrink along, down to a page. */
#define SMALL_RING_BYTES (32 * KIB)
#define READER_RING_BYTES (64 * KIB)
/* Of a sample, beside its copy of the stack. */
#define SAMPLE_BYTES (3 * KIB / 2)

static struct perf_event_attr software_event(uint64_t config)
{
	return (struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE,
					 .config = config,
					 .exclude_kernel = 1,
					 .exclude_hv = 1,
					 .disabled = 1 };
}

static struct perf_event_attr complete_event(const MxPerfEvents *events, const MxPerfKind *kind)
{
	struct perf_event_attr attr = kind->attr;
	bool paused = kind->is_off || (events->request.paused && kind != events->tasks);

	attr.sample_type |= MX_PERF_IDENTITY;
	attr.sample_id_all = attr.use_clockid = 1;
	attr.inherit = !events->request.system;
	attr.clockid = CLOCK_MONOTONIC;
	attr.inherit_thread = events->recent_kernel && !events->request.descendants;
	attr.enable_on_exec = events->request.launching && !paused;
	attr.disabled = events->request.launching || paused;
	if (events->request.system && attr.type == PERF_TYPE_SOFTWARE)
		attr.exclude_idle = 1;
	/*
	 * When a CPU passes between relatives, the kernel swaps their events, and then swaps back
	 * their counts by their places in two lists. Those agree only if all are of one PMU.
	 */
	else if (attr.type == PERF_TYPE_SOFTWARE && attr.config == PERF_COUNT_SW_DUMMY)
		attr.config = PERF_COUNT_SW_TASK_CLOCK;
	if (attr.sample_type & PERF_SAMPLE_STACK_USER) {
		attr.sample_regs_user = mx_registers_perf_mask();
		attr.sample_stack_user = events->stack_bytes;
		attr.exclude_callchain_kernel = !events->kernel_frames;
		attr.exclude_callchain_user = 1;
	}
	return attr;
}

static MxPerfKind *new_kind(const MxPerfKind *kind)
{
	MxPerfKind *copy = g_memdup2(kind, sizeof(*kind));

	copy->rings = g_ptr_array_new_with_free_func((GDestroyNotify)mx_ring_free);
	copy->fds = mx_array_new(sizeof(int), (GDestroyNotify)mx_close);
	return copy;
}

MxPerfKind *mx_perf_events_add(MxPerfEvents *events, const MxPerfKind *kind)
{
	g_ptr_array_add(events->kinds, new_kind(kind));
	return events->kinds->pdata[events->kinds->len - 1];
}

static void free_kind(void *data)
{
	MxPerfKind *kind = data;

	g_ptr_array_unref(kind->rings);
	g_array_unref(kind->fds);
	g_free(kind);
}

static void add_reader_kinds(MxPerfEvents *events)
{
	MxPerfKind switches = { software_event(PERF_COUNT_SW_DUMMY), .ring_part = 1024,
				.is_off = true };
	MxPerfKind rings = { software_event(PERF_COUNT_SW_DUMMY), .ring_part = 1 };

	/* A reader needs only the last, and nobody needs waking. */
	switches.attr.context_switch = switches.attr.write_backward = switches.attr.watermark = 1;
	switches.attr.wakeup_watermark = UINT32_MAX;
	events->switches = mx_perf_events_add(events, &switches);
	rings.attr.use_clockid = rings.attr.watermark = 1;
	rings.attr.wakeup_watermark = UINT32_MAX;
	rings.attr.clockid = CLOCK_MONOTONIC;
	events->reader_rings = new_kind(&rings);
}

static void add_own_kinds(MxPerfEvents *events)
{
	MxPerfKind tasks = { software_event(PERF_COUNT_SW_DUMMY), .ring_part = 16 };
	MxPerfKind samples = { software_event(events->request.system ? PERF_COUNT_SW_CPU_CLOCK
								     : PERF_COUNT_SW_TASK_CLOCK),
			       .ring_part = 1 };
	MxPerfKind exits = { software_event(PERF_COUNT_SW_TASK_CLOCK), .ring_part = 32 };

	tasks.attr.task = tasks.attr.comm = tasks.attr.comm_exec = 1;
	tasks.attr.mmap = tasks.attr.mmap2 = 1;
	tasks.attr.build_id = events->recent_kernel;
	/* mx is woken at once, to open a mapped file before it can be deleted. */
	tasks.attr.watermark = 1;
	tasks.attr.wakeup_watermark = 1;
	events->tasks = mx_perf_events_add(events, &tasks);

	samples.attr.sample_period = events->request.interval;
	samples.attr.sample_type = MX_PERF_SNAPSHOT;
	samples.attr.exclude_kernel = !events->kernel_frames;
	if (events->request.interval)
		events->samples = mx_perf_events_add(events, &samples);

	/*
	 * A thread reports its counts for all CPUs from the one that it exits on. A ring tolerates
	 * no two writers at once, so these can't share the samples' rings.
	 */
	exits.attr.inherit_stat = 1;
	if (!events->request.system)
		events->exits = mx_perf_events_add(events, &exits);
	if (events->request.for_readers)
		add_reader_kinds(events);
}

int mx_perf_open(struct perf_event_attr attr, pid_t tid, int cpu)
{
	attr.size = sizeof(attr);
	return (int)syscall(SYS_perf_event_open, &attr, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

bool mx_perf_is_allowed(struct perf_event_attr attr)
{
	mx_autofd int fd = mx_perf_open(attr, 0, -1);

	return fd >= 0;
}

bool mx_perf_allows_thread(pid_t tid)
{
	mx_autofd int fd = mx_perf_open(software_event(PERF_COUNT_SW_DUMMY), tid, -1);

	return fd >= 0;
}

bool mx_perf_allows_system(void)
{
	mx_autofd int fd = mx_perf_open(software_event(PERF_COUNT_SW_DUMMY), -1, sched_getcpu());

	return fd >= 0;
}

static size_t round_up_to_power_of_two(size_t size)
{
	return (size_t)1 << g_bit_storage(size - 1);
}

static size_t ring_bytes(const MxPerfEvents *events, const MxPerfKind *kind)
{
	size_t base = events->sample_ring_bytes, size = base / kind->ring_part;

	if (kind == events->reader_rings)
		size = MIN(base / 2, READER_RING_BYTES);
	else if (kind->attr.sample_type & PERF_SAMPLE_STACK_USER)
		size = MAX(size, MIN(base, LEAST_SAMPLE_RING_BYTES / 2));
	else
		size = MAX(size, MIN(base * SMALL_RING_BYTES / LEAST_SAMPLE_RING_BYTES,
				     SMALL_RING_BYTES));
	return MAX(size, (size_t)getpagesize());
}

size_t mx_perf_events_reader_stack_bytes(const MxPerfEvents *events)
{
	return MIN(ring_bytes(events, events->reader_rings) - SAMPLE_BYTES, SHORT_STACK_BYTES);
}

static int64_t capacity_of(const MxPerfEvents *events, size_t size)
{
	return (int64_t)(size / events->stack_bytes) * (events->request.interval ?: MX_SECOND);
}

static void fit_stack_copies(MxPerfEvents *events)
{
	events->stack_bytes = MX_SAMPLE_STACK_BYTES;
	if (capacity_of(events, events->sample_ring_bytes) < LEAST_CAPACITY ||
	    events->sample_ring_bytes < LEAST_SAMPLE_RING_BYTES * 2)
		events->stack_bytes = MIN(SHORT_STACK_BYTES, events->sample_ring_bytes / 4);
}

/* False if they are as small as can be. */
static bool shrink_rings(MxPerfEvents *events)
{
	/* The readers take no process that mx must leave alone. */
	if (events->sample_ring_bytes <=
	    (events->request.system ? SMALL_RING_BYTES : 2 * (size_t)getpagesize()))
		return false;
	events->sample_ring_bytes /= 2;
	fit_stack_copies(events);
	if (events->sample_ring_bytes < LEAST_SAMPLE_RING_BYTES && events->samples &&
	    !events->request.system)
		g_ptr_array_remove(events->kinds, g_steal_pointer(&events->samples));
	return true;
}

MxPerfEvents *mx_perf_events_new(const MxPerfRequest *request, GError **error)
{
	struct perf_event_attr with_kernel = software_event(PERF_COUNT_SW_CPU_CLOCK);
	struct perf_event_attr recent = with_kernel;

	if (!mx_perf_is_allowed(recent)) {
		mx_fail(error, MX_ERROR_UNSUPPORTED, "perf_event_open is %s",
			errno == EACCES || errno == EPERM ? "denied" : "not available");
		return NULL;
	}
	with_kernel.exclude_kernel = 0;
	recent.inherit = recent.inherit_thread = 1;

	MxPerfEvents *events = g_new0(MxPerfEvents, 1);

	events->request = *request;
	events->kernel_frames = mx_perf_is_allowed(with_kernel);
	events->recent_kernel = mx_perf_is_allowed(recent);
	events->cpus = mx_host_cpus();
	events->kinds = g_ptr_array_new_with_free_func(free_kind);
	events->paused = request->paused;
	events->event_sets = g_hash_table_new(NULL, NULL);

	size_t records = MAX(WANTED_CAPACITY / (request->interval ?: MX_SECOND), 32);
	size_t most = MIN(MAX_RING_BYTES, ALL_RINGS_BYTES / 2 / events->cpus->len);

	events->sample_ring_bytes =
		round_up_to_power_of_two(MIN(records * MX_SAMPLE_STACK_BYTES, most));
	fit_stack_copies(events);
	add_own_kinds(events);
	return events;
}

static int add_event(MxPerfEvents *events, MxPerfKind *kind, pid_t tid, int cpu)
{
	struct perf_event_attr attr = complete_event(events, kind);
	uint64_t id;

	/* What wakes the ring copier. */
	if (attr.sample_type & PERF_SAMPLE_STACK_USER) {
		attr.watermark = 1;
		attr.wakeup_watermark = ring_bytes(events, kind) / 3;
	}
	if (kind->adapt)
		kind->adapt(&attr, cpu, kind->context);

	int fd = mx_perf_open(attr, tid, cpu);

	if (fd < 0)
		return -1;
	g_array_append_val(kind->fds, fd);
	if (ioctl(fd, PERF_EVENT_IOC_ID, &id) == 0)
		g_hash_table_insert(events->event_sets, GSIZE_TO_POINTER(id),
				    GUINT_TO_POINTER(events->event_set_count));
	return fd;
}

/* Fails with ENOMEM if the user may not lock that much more. */
static bool add_ring(const MxPerfEvents *events, MxPerfKind *kind, int fd)
{
	MxRing *ring = mx_ring_new(fd, ring_bytes(events, kind), kind->attr.write_backward);

	if (ring)
		g_ptr_array_add(kind->rings, ring);
	else if (errno == EPERM)
		errno = ENOMEM;
	return ring;
}

static bool watch_cpu(MxPerfEvents *events, MxPerfKind *kind, pid_t tid, guint index)
{
	int fd = add_event(events, kind, tid, g_array_index(events->cpus, int, index));

	if (fd < 0 || index >= kind->rings->len)
		return fd >= 0 && add_ring(events, kind, fd);
	return ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ((MxRing *)kind->rings->pdata[index])->fd) == 0;
}

static bool open_reader_rings(MxPerfEvents *events)
{
	MxPerfKind *kind = events->reader_rings;

	for (guint i = kind ? kind->rings->len : 0; kind && i < events->cpus->len; i++) {
		int fd = mx_perf_open(kind->attr, 0, g_array_index(events->cpus, int, i));

		if (fd < 0)
			return false;
		g_array_append_val(kind->fds, fd);
		if (!add_ring(events, kind, fd))
			return false;
	}
	return true;
}

/*
 * If a child inherits all events, the kernel swaps its counts with its parent's when a CPU passes
 * between them, and pairs the wrong ones. An event that is not inherited prevents that.
 */
static void add_anchor(MxPerfEvents *events, pid_t tid)
{
	int fd = mx_perf_open(software_event(PERF_COUNT_SW_DUMMY), tid, -1);

	if (fd >= 0)
		g_array_append_val(events->tasks->fds, fd);
}

/* The anchor makes switches dearer, and the capture's own counts only say whose time it was. */
static bool has_counters(const MxPerfEvents *events)
{
	for (guint i = 0; i < events->kinds->len; i++) {
		const MxPerfKind *kind = events->kinds->pdata[i];

		if (kind->handle && !kind->attr.context_switch)
			return true;
	}
	return false;
}

bool mx_perf_events_serve_probes(const MxPerfEvents *events)
{
	for (guint i = 0; i < events->kinds->len; i++)
		if (((const MxPerfKind *)events->kinds->pdata[i])->handle)
			return true;
	return false;
}

int64_t mx_perf_events_event_set_size(const MxPerfEvents *events)
{
	return events->kinds->len * events->cpus->len + has_counters(events);
}

/* Returns the kind that could not be opened, or NULL. A child gets them in this order too. */
static const MxPerfKind *open_event_set(MxPerfEvents *events, pid_t tid)
{
	events->event_set_count++;
	if (!open_reader_rings(events))
		return events->reader_rings;
	for (guint cpu = 0; cpu < events->cpus->len; cpu++)
		for (guint i = 0; i < events->kinds->len; i++)
			if (!watch_cpu(events, events->kinds->pdata[i], tid, cpu))
				return events->kinds->pdata[i];
	if (!events->request.system && has_counters(events))
		add_anchor(events, tid);
	return NULL;
}

static void close_kind(void *data, G_GNUC_UNUSED void *context)
{
	MxPerfKind *kind = data;

	g_ptr_array_set_size(kind->rings, 0);
	g_array_set_size(kind->fds, 0);
}

static void close_all(MxPerfEvents *events)
{
	g_ptr_array_foreach(events->kinds, close_kind, NULL);
	if (events->reader_rings)
		close_kind(events->reader_rings, NULL);
	events->event_set_count = 0;
}

bool mx_perf_events_open_for_readers(MxPerfEvents *events, GError **error)
{
	close_all(events);
	events->sample_ring_bytes = 2 * READER_RING_BYTES;
	while (!open_reader_rings(events)) {
		int cause = errno;

		close_all(events);
		errno = cause;
		if (errno != ENOMEM || !shrink_rings(events))
			return mx_fail_errno(error, "there is no room for perf's buffers");
	}
	return true;
}

bool mx_perf_events_watch(MxPerfEvents *events, pid_t tid, GError **error)
{
	for (const MxPerfKind *failed; (failed = open_event_set(events, tid));) {
		if (errno == ENOMEM && events->event_set_count == 1 && shrink_rings(events)) {
			close_all(events);
		} else if (errno == ENOMEM) {
			return mx_fail_errno(error,
					     "no room for perf's buffers (raise `ulimit -l`)");
		} else if (errno == EMFILE) {
			return mx_fail_errno(error,
					     "each thread takes %" G_GINT64_FORMAT
					     " descriptors (raise `ulimit -n`)",
					     mx_perf_events_event_set_size(events));
		} else if (events->request.system) {
			return mx_fail_errno(error, "cannot watch %s on every CPU",
					     failed->name ?: "processes");
		} else {
			return mx_fail_errno(error, "cannot watch %s%sthread %d",
					     failed->name ?: "", failed->name ? " in " : "", tid);
		}
	}
	return true;
}

size_t mx_perf_events_extended_ring_bytes(const MxPerfEvents *events)
{
	return MAX(events->sample_ring_bytes, LEAST_EXTENDED_RING_BYTES);
}

int64_t mx_perf_events_capacity(const MxPerfEvents *events)
{
	return capacity_of(events, mx_perf_events_extended_ring_bytes(events));
}

void mx_perf_events_free(MxPerfEvents *events)
{
	g_ptr_array_unref(events->kinds);
	g_clear_pointer(&events->reader_rings, free_kind);
	g_array_unref(events->cpus);
	g_hash_table_unref(events->event_sets);
	g_free(events);
}

/* They shrink again if the user may not lock that much. */
void mx_perf_events_widen_rings(MxPerfEvents *events)
{
	size_t bytes = (size_t)8 << 20;

	while (bytes * events->cpus->len > (size_t)256 << 20)
		bytes /= 2;
	events->sample_ring_bytes = MAX(events->sample_ring_bytes, bytes);
}
