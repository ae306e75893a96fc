#include "collect/capture/readers/clock.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "collect/capture/perf/events.h"
#include "common/base/file.h"
#include "common/base/units.h"

bool mx_thread_clock_open(MxThreadClock *clock, const MxCpuReader *reader, pid_t tid)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = MX_SECOND,
		.sample_type = MX_PERF_SNAPSHOT | PERF_SAMPLE_READ,
		.sample_regs_user = mx_registers_perf_mask(),
		.sample_stack_user = reader->shared->stack_bytes,
		.disabled = 1,
		.exclude_kernel = !reader->shared->kernel_frames,
		.exclude_hv = 1,
		.exclude_callchain_kernel = !reader->shared->kernel_frames,
		.exclude_callchain_user = 1,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
		.wakeup_events = 1,
	};

	if (clock->fd >= 0)
		return true;
	clock->fd = mx_perf_open(attr, tid, reader->cpu);
	if (clock->fd < 0 || ioctl(clock->fd, PERF_EVENT_IOC_ID, &clock->id) < 0 ||
	    ioctl(clock->fd, PERF_EVENT_IOC_SET_OUTPUT, reader->samples->fd) < 0)
		mx_thread_clock_close(clock);
	/* The inherited clock runs on in a process that has since made itself private. */
	if (clock->fd < 0 && errno != ESRCH && reader->switches)
		mx_watch_list_exclude(reader->shared->watch_list, tid);
	return clock->fd >= 0;
}

void mx_thread_clock_close(MxThreadClock *clock)
{
	mx_close(&clock->fd);
	*clock = MX_THREAD_CLOCK_INIT;
}

void mx_thread_clock_set(MxThreadClock *clock, int64_t delay)
{
	ioctl(clock->fd, PERF_EVENT_IOC_RESET, 0);
	ioctl(clock->fd, PERF_EVENT_IOC_PERIOD, &delay);
	if (!clock->has_shot)
		ioctl(clock->fd, PERF_EVENT_IOC_REFRESH, 1);
	else if (!clock->is_set)
		ioctl(clock->fd, PERF_EVENT_IOC_ENABLE, 0);
	clock->is_set = clock->has_shot = true;
	clock->delay = delay;
	clock->settings++;
}

void mx_thread_clock_stop(MxThreadClock *clock)
{
	ioctl(clock->fd, PERF_EVENT_IOC_DISABLE, 0);
	clock->is_set = false;
}

int64_t mx_thread_clock_read(const MxThreadClock *clock)
{
	int64_t count;

	return read(clock->fd, &count, sizeof(count)) == sizeof(count) ? count : 0;
}
