#include "collect/capture/readers/tick.h"

#include <unistd.h>

#include "collect/capture/readers/latency.h"
#include "collect/system/clock.h"
#include "collect/system/proc.h"
#include "common/base/file.h"

#define MAX_PROCESSES 8
/* For so many ticks after one that was charged to both modes, the CPU's own times are read too. */
#define CONTESTED_TICKS 200
/* The reader is asleep by then. */
#define LEAD (50 * MX_MICROSECOND)
/* As parts of a tick: how far from its usual phase one may come, and so how early it is awaited. */
#define PHASE_PARTS 10
#define MAX_MISSES 4

typedef struct {
	pid_t pid;
	MxTickTimes before;
} Process;

struct MxTick {
	MxReader *reader;
	int64_t period;
	int64_t last; /* the time of a tick, or 0 if their phase is not known */
	int64_t candidate;
	unsigned misses;

	int own_file;
	MxProcSchedule own;
	MxLatency delay; /* from its waking until the reader runs */

	Process processes[MAX_PROCESSES];
	unsigned next_process;
	unsigned contested;
	bool has_cpu_times;
	MxTickTimes cpu_before;
};

MxTick *mx_tick_new(MxReader *reader)
{
	MxTick *tick = g_new(MxTick, 1);
	struct timespec period;

	clock_getres(CLOCK_MONOTONIC_COARSE, &period);
	*tick = (MxTick){ reader, period.tv_nsec, .own_file = -1 };
	return tick;
}

void mx_tick_free(MxTick *tick)
{
	mx_close(&tick->own_file);
	g_free(tick);
}

int64_t mx_tick_after(const MxTick *tick, int64_t time)
{
	return time + tick->period - (time - tick->last) % tick->period;
}

int64_t mx_tick_period(const MxTick *tick)
{
	return tick->period;
}

static Process *find_process(MxTick *tick, pid_t pid)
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
			(Process){ pid, { -1, -1 } };
}

static int64_t read_own_delay(MxTick *tick)
{
	mx_proc_schedule(getpid(), gettid(), &tick->own_file, &tick->own);
	return tick->own.delay;
}

void mx_tick_note_turn(MxTick *tick)
{
	read_own_delay(tick);
}

bool mx_tick_is_fresh(MxTick *tick)
{
	int64_t turns = tick->own.turns;

	read_own_delay(tick);
	return tick->own.turns == turns;
}

static bool read_clocks(MxTick *tick)
{
	bool any = false;

	for (Process *each = tick->processes; each < tick->processes + MAX_PROCESSES; each++) {
		if (each->pid && !mx_proc_tick_times(each->pid, &each->before))
			each->pid = 0;
		any |= each->pid != 0;
	}
	tick->has_cpu_times =
		any && tick->contested && mx_proc_cpu_times(tick->reader->cpu, &tick->cpu_before);
	return any;
}

static bool is_in_phase(const MxTick *tick, int64_t time, int64_t other)
{
	int64_t tolerance = tick->period / PHASE_PARTS;

	return other && (time - other + tolerance) % tick->period <= 2 * tolerance;
}

/* Any CPU's tick moves the coarse clock, and they all come at once. */
static bool await_any_tick(MxTick *tick, int64_t time, int64_t deadline)
{
	int64_t coarse = mx_clock_read(CLOCK_MONOTONIC_COARSE);

	mx_reader_await_interrupt(tick->reader, time, deadline - time);
	return tick->reader->woken < deadline &&
	       (tick->last ? is_in_phase(tick, tick->reader->woken, tick->last)
			   : mx_clock_read(CLOCK_MONOTONIC_COARSE) != coarse);
}

static void learn_phase(MxTick *tick, int64_t deadline)
{
	while (mx_clock_now() + LEAD < deadline) {
		if (!await_any_tick(tick, mx_clock_now() + LEAD, deadline))
			continue;
		if (is_in_phase(tick, tick->reader->woken, tick->candidate)) {
			tick->last = tick->reader->woken;
			tick->misses = 0;
			return;
		}
		tick->candidate = tick->reader->woken;
	}
}

MxTickResult mx_tick_await(MxTick *tick, int64_t deadline)
{
	int64_t tolerance = tick->period / PHASE_PARTS;

	if (!tick->last)
		learn_phase(tick, deadline);
	if (!tick->last || !read_clocks(tick))
		return MX_TICK_MISSED;

	int64_t delay = read_own_delay(tick), now = mx_clock_now();
	int64_t due = mx_tick_after(tick, now);

	/* A tick between the readings and the sleep would pass for the one that ends the sleep. */
	if (due - now < tolerance + LEAD || due - now > tick->period - tolerance / 2 ||
	    due > deadline)
		return MX_TICK_MISSED;

	bool came = await_any_tick(tick, due - tolerance, due + tolerance);

	delay = read_own_delay(tick) - delay;
	/* An idle CPU has no ticks. */
	if (!mx_reader_previous(tick->reader))
		return delay < tolerance / 2 ? MX_TICK_EMPTY : MX_TICK_MISSED;
	tick->misses = came ? 0 : tick->misses + 1;
	if (tick->misses > MAX_MISSES)
		tick->last = tick->candidate = 0;
	if (came)
		mx_latency_add(&tick->delay, delay);
	if (!came || !mx_latency_is_usual(&tick->delay, 2 * delay))
		return MX_TICK_MISSED;
	tick->last = due + (tick->reader->woken - due) / 8;
	return MX_TICK_MET;
}

static MxMode mode_of(MxTickTimes before, MxTickTimes after)
{
	bool in_user = after.user > before.user, in_kernel = after.system > before.system;

	if (in_user == in_kernel)
		return MX_MODE_UNKNOWN;
	return in_user ? MX_MODE_USER : MX_MODE_KERNEL;
}

MxMode mx_tick_mode(MxTick *tick, pid_t pid, double *odds)
{
	const Process *process = find_process(tick, pid);
	MxTickTimes after;

	*odds = 1;
	mx_tick_watch(tick, pid);
	if (!process || process->before.user < 0 || !mx_proc_tick_times(pid, &after))
		return MX_MODE_UNKNOWN;
	tick->contested -= tick->contested > 0;
	if (after.user == process->before.user || after.system == process->before.system)
		return mode_of(process->before, after);

	/* Its other threads were elsewhere. The CPU's times tell, when a tick makes one turn over.
	 */
	tick->contested = CONTESTED_TICKS;
	*odds = MAX((double)MX_SECOND / (double)sysconf(_SC_CLK_TCK) / (double)tick->period, 1);
	return tick->has_cpu_times && mx_proc_cpu_times(tick->reader->cpu, &after)
		       ? mode_of(tick->cpu_before, after)
		       : MX_MODE_UNKNOWN;
}
