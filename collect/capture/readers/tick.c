#include "collect/capture/readers/tick.h"

#include <unistd.h>

#include "collect/capture/readers/latency.h"
#include "collect/system/clock.h"
#include "collect/system/cpu_times.h"

#define MAX_PROCESSES 8
/* For so many ticks after one that was charged to both modes, the CPU's own times are read too. */
#define CONTESTED_TICKS 200
/* The reader is asleep by then. */
#define LEAD (50 * MX_MICROSECOND)
/* The most that passes between the time of a tick and the waking that it does, at the best. */
#define ENTRY_TIME (70 * MX_MICROSECOND)
/* The least by which one may seem late. */
#define JITTER (120 * MX_MICROSECOND)
#define MAX_MISSES 6
#define DELAY_MEMORY 8
/* While no more of the ticks than this come with a delay, those are of no use. */
#define FEW_DELAYED 0.3

typedef struct {
	pid_t pid;
	MxTickTimes before;
} TickedProcess;

struct MxTick {
	MxCpuReader *reader;
	int64_t period;
	int64_t phase;   /* about the soonest that one wakes the reader, after a multiple of that */
	unsigned misses; /* in a row; with too many, that is sought anew */

	int64_t own_ticks;
	int64_t woken_at;    /* in the last interrupt */
	int64_t least_delay; /* from its waking until the reader runs, if there is any */
	double delayed_part;

	TickedProcess processes[MAX_PROCESSES];
	unsigned next_process;
	unsigned contested;
	bool is_skewed; /* each CPU ticks at a time of its own */
	bool has_cpu_times;
	MxTickTimes cpu_before;
};

MxTick *mx_tick_new(MxCpuReader *reader)
{
	MxTick *tick = g_new(MxTick, 1);
	g_autofree char *options = NULL;

	*tick = (MxTick){ reader, mx_clock_tick(), .least_delay = MX_LONGEST_LATENCY,
			  .is_skewed = g_file_get_contents("/proc/cmdline", &options, NULL, NULL) &&
				       strstr(options, "skew_tick=1") };
	return tick;
}

/* Recent kernels tick at round times. The closer it is, the fewer other timers wake the reader. */
int64_t mx_tick_after(const MxTick *tick, int64_t time)
{
	int64_t offset = MAX(tick->phase - ENTRY_TIME, 0);

	return time + tick->period - (time - offset) % tick->period;
}

int64_t mx_tick_period(const MxTick *tick)
{
	return tick->period;
}

static TickedProcess *find_process(MxTick *tick, pid_t pid)
{
	for (size_t i = 0; i < MAX_PROCESSES; i++)
		if (tick->processes[i].pid == pid)
			return &tick->processes[i];
	return NULL;
}

void mx_tick_watch(MxTick *tick, pid_t pid)
{
	if (!find_process(tick, pid))
		tick->processes[tick->next_process++ % MAX_PROCESSES] =
			(TickedProcess){ pid, { -1, -1 } };
}

static bool read_clocks(MxTick *tick)
{
	bool any = false;

	for (TickedProcess *each = tick->processes; each < tick->processes + MAX_PROCESSES;
	     each++) {
		if (each->pid && !mx_proc_tick_times(each->pid, &each->before))
			each->pid = 0;
		any |= each->pid != 0;
	}
	tick->has_cpu_times =
		any && tick->contested && mx_cpu_tick_times(tick->reader->cpu, &tick->cpu_before);
	return any;
}

static MxMode mode_of(MxTickTimes before, MxTickTimes after)
{
	bool in_user = after.user > before.user, in_kernel = after.system > before.system;

	if (in_user == in_kernel)
		return MX_MODE_UNKNOWN;
	return in_user ? MX_MODE_USER : MX_MODE_KERNEL;
}

/* False if no tick has met the process since its clocks were read. */
static bool find_mode(MxTick *tick, const TickedProcess *process, MxTickMode *found)
{
	MxTickTimes after;

	if (!mx_proc_tick_times(process->pid, &after) ||
	    !memcmp(&after, &process->before, sizeof(after)))
		return false;
	*found = (MxTickMode){ tick->is_skewed ? MX_MODE_UNKNOWN : mode_of(process->before, after),
			       1 };
	tick->contested -= tick->contested > 0;
	if (found->mode != MX_MODE_UNKNOWN)
		return true;

	/* Its other threads were elsewhere. The CPU's times tell, when a tick makes one turn over.
	 */
	tick->contested = CONTESTED_TICKS;
	found->odds =
		MAX((double)MX_SECOND / (double)sysconf(_SC_CLK_TCK) / (double)tick->period, 1);
	if (tick->has_cpu_times && mx_cpu_tick_times(tick->reader->cpu, &after))
		found->mode = mode_of(tick->cpu_before, after);
	return true;
}

/* Such a tick says nothing of the thread, whatever its siblings' ticks say. */
static bool has_met_reader(const MxTick *tick)
{
	return mx_proc_own_ticks() != tick->own_ticks;
}

/*
 * A waking that takes the CPU at once leaves the scheduler's clock where it was, so a @delay of 0
 * proves that the thread has not been back in user mode. But balancing after the tick moves that
 * clock, and so does lazy preemption. Where that is usual, it must be about the shortest there is.
 */
static bool has_come_at_once(MxTick *tick, int64_t delay)
{
	tick->delayed_part += ((delay > 0) - tick->delayed_part) / DELAY_MEMORY;
	if (!delay)
		return true;
	tick->least_delay = MIN(delay, tick->least_delay + tick->least_delay / 256 + 1);
	return tick->delayed_part > FEW_DELAYED && !mx_reader_is_often_declined(tick->reader) &&
	       delay < tick->reader->shared->unsafe_delay &&
	       delay < tick->reader->check_latency.usual * 2 / 3 + MX_MICROSECOND &&
	       delay < tick->least_delay * 3 / 2;
}

void mx_tick_note_error(MxTick *tick)
{
	MxReaderShared *shared = tick->reader->shared;

	shared->unsafe_delay = MIN(shared->unsafe_delay, tick->reader->queued * 3 / 4);
}

static MxTickResult sleep_for_tick(MxTick *tick, int64_t from, int64_t to, MxTickMode *found)
{
	if (!mx_reader_await_interrupt(tick->reader, from, to - from))
		return MX_TICK_MISSED;

	int64_t delay = tick->reader->queued;

	tick->woken_at = tick->reader->woken - delay;

	const MxPrevious *previous = mx_reader_previous(tick->reader);

	if (!previous || previous->left < from)
		return delay < JITTER ? MX_TICK_EMPTY : MX_TICK_MISSED;

	const TickedProcess *process = find_process(tick, previous->pid);

	mx_tick_watch(tick, previous->pid);
	if (!has_come_at_once(tick, delay) || !process || previous->is_guess)
		return delay < tick->period / 8 ? MX_TICK_UNPROVEN : MX_TICK_MISSED;
	tick->misses++;
	return tick->reader->woken < to && find_mode(tick, process, found) && !has_met_reader(tick)
		       ? MX_TICK_MET
		       : MX_TICK_UNPROVEN;
}

static bool prepare(MxTick *tick)
{
	tick->own_ticks = mx_proc_own_ticks();
	return read_clocks(tick);
}

static void seek_phase(MxTick *tick, int64_t deadline)
{
	MxTickMode found;
	MxTickResult result = MX_TICK_MISSED;

	while (result != MX_TICK_MET && result != MX_TICK_EMPTY && prepare(tick) &&
	       mx_clock_now() + LEAD < deadline)
		result = sleep_for_tick(tick, mx_clock_now() + LEAD, deadline, &found);
	if (result == MX_TICK_MET) {
		tick->phase = tick->woken_at % tick->period;
		tick->misses = 0;
	}
}

MxTickResult mx_tick_await(MxTick *tick, int64_t deadline, MxTickMode *found)
{
	int64_t tolerance = MIN(JITTER + 2 * tick->reader->check_latency.usual, tick->period / 4);

	if (tick->misses > MAX_MISSES) {
		seek_phase(tick, deadline);
		return MX_TICK_MISSED;
	}

	int64_t start = mx_clock_now(), due = mx_tick_after(tick, start);

	/* A tick between the readings and the sleep would pass for the one that ends the sleep. */
	if (due > deadline || due - start > tick->period - tolerance || !prepare(tick) ||
	    due - mx_clock_now() < LEAD)
		return MX_TICK_MISSED;

	MxTickResult result = sleep_for_tick(tick, due, due + ENTRY_TIME + tolerance, found);

	if (result == MX_TICK_MET) {
		int64_t error = tick->woken_at - due - MIN(tick->phase, ENTRY_TIME);

		tick->phase = MAX(tick->phase + (error < 0 ? error / 2 : error / 256), 0);
		tick->misses = 0;
		/* There was time for its thread to meet a tick on another CPU, and to come here. */
		if (error > 2 * tick->reader->check_latency.usual)
			return MX_TICK_UNPROVEN;
	}
	return result;
}
