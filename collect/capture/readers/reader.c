#include "collect/capture/readers/reader.h"

#include <sys/prctl.h>
#include <unistd.h>

#include "collect/system/clock.h"
#include "collect/system/scheduling.h"
#include "common/base/file.h"

/*
 * By default the interval is so many times what a sample costs. With the caches that it spoils,
 * that is under 2 % for Python, and for others what the inherited clock may cost.
 */
#define HEAP_COST_FACTOR 80
#define PLAIN_COST_FACTOR 28
#define LONGEST_DEFAULT (100 * MX_MILLISECOND)
#define FIRST_COST (50 * MX_MICROSECOND)
/* Whatever is asked for, the program keeps most of its CPU. */
#define LEAST_COST_FACTOR 4
/* On a CPU that the program does not use, spot checks are fewer and each weighs more. */
#define IDLE_CHECKS 64
#define MAX_IDLE_FACTOR 8
#define YIELD_MEMORY 32
#define LEAST_YIELD 0.25
#define FIRST_CHECKS 8
#define RARE 0.08
/* Less than that of other threads, which the reader could otherwise not preempt. */
#define LONGEST_SLICE (1200 * MX_MICROSECOND)
/* A reader that is this late was kept from its CPU. */
#define KEPT_WAITING (100 * MX_MICROSECOND)

void mx_reader_begin(MxCpuReader *reader)
{
	/* A real-time thread has no timer slack, which only a reader that sees the kernel can
	 * spare. */
	reader->is_real_time =
		mx_scheduling_set_prompt(reader->samples && reader->shared->kernel_frames);
	prctl(PR_SET_NAME, "mx-reader");
	reader->random = g_rand_new();
	reader->cost = FIRST_COST;
	reader->yield = 1;
	reader->own_file = -1;
	if (!reader->switches)
		reader->search = mx_thread_search_new(reader->shared->active, reader->cpu);
}

void mx_reader_end(MxCpuReader *reader)
{
	g_rand_free(reader->random);
	mx_close(&reader->own_file);
	g_clear_pointer(&reader->search, mx_thread_search_free);
}

int64_t mx_reader_draw_delay(MxCpuReader *reader, bool has_heap)
{
	int64_t usual = reader->cost * (has_heap ? HEAP_COST_FACTOR : PLAIN_COST_FACTOR);
	int64_t interval =
		MAX(reader->shared->interval,
		    reader->shared->has_default_interval ? MIN(usual, LONGEST_DEFAULT) : 0);

	/* An even rhythm could fall in step with the program's. */
	return (int64_t)((double)MAX(interval, reader->cost * LEAST_COST_FACTOR) *
			 g_rand_double_range(reader->random, 0.5, 1.5));
}

int64_t mx_reader_draw_gap(MxCpuReader *reader)
{
	int64_t gap = mx_reader_draw_delay(reader, reader->serves_heap);

	if (reader->empty_checks < IDLE_CHECKS || gap > LONGEST_DEFAULT / MAX_IDLE_FACTOR)
		return gap;
	return gap * CLAMP(reader->shared->cpu_count / 4, 1, MAX_IDLE_FACTOR);
}

/* A mean, in which a sample during which the reader itself was held up counts for little. */
void mx_reader_count_cost(MxCpuReader *reader, bool found, bool has_heap, int64_t interrupt)
{
	int64_t used = mx_clock_used();
	int64_t cost = used - reader->used + reader->wakings * interrupt;

	reader->used = used;
	reader->wakings = 0;
	if (!found)
		return;
	reader->cost += (MIN(cost, 3 * reader->cost) - reader->cost) / 16;
	reader->serves_heap = has_heap;
	reader->empty_checks = 0;
}

static void report_preemption(MxCpuReader *reader)
{
	const MxPrevious *previous = mx_reader_previous(reader);
	int64_t now = mx_clock_now();

	if (!previous || !previous->is_ready || reader->woken - previous->left > KEPT_WAITING)
		return;

	MxReaderSample *sample =
		mx_reader_sample_new(previous->pid, previous->tid, now, now - previous->left);

	sample->event.kind = MX_EVENT_PREEMPTED;
	sample->event.snapshot = NULL;
	mx_reader_report(reader, sample);
}

/*
 * When its slice ends, the scheduler gives the CPU back to the thread that is being read. But the
 * longer it is, the more often the reader is let in late.
 */
static void fit_slice(MxCpuReader *reader, MxSleep sleep)
{
	int64_t *work = &reader->work[reader->sleep];

	if (reader->has_watched)
		*work += (MIN(mx_clock_now() - reader->woken, 2 * *work + FIRST_COST) - *work) / 8;

	int64_t slice = CLAMP(reader->work[sleep] * (sleep == MX_SLEEP_INTERRUPT ? 10 : 5) / 4,
			      MX_SHORTEST_SLICE, LONGEST_SLICE);

	if (!reader->is_real_time && llabs(slice - reader->slice) > reader->slice / 4)
		mx_scheduling_set_slice(reader->slice = slice);
	reader->sleep = sleep;
}

static MxProcSchedule read_own_schedule(MxCpuReader *reader)
{
	MxProcSchedule schedule = { 0 };

	mx_proc_schedule(reader->shared->self, gettid(), &reader->own_file, &schedule);
	return schedule;
}

/* That takes two calls for each waking, which are spared where perf tells all. */
static bool knows_own_schedule(const MxCpuReader *reader)
{
	return !reader->samples || !reader->switches;
}

bool mx_reader_has_kept_cpu(MxCpuReader *reader)
{
	return read_own_schedule(reader).turns == reader->own.turns;
}

static void prepare_sleep(MxCpuReader *reader, MxSleep sleep, int64_t slack)
{
	fit_slice(reader, sleep);
	if (knows_own_schedule(reader))
		reader->own = read_own_schedule(reader);
	if (reader->shared->reports_preemptions && reader->woken)
		report_preemption(reader);
	/* 0 would mean the default. */
	if (MAX(slack, 1) != reader->slack)
		prctl(PR_SET_TIMERSLACK, reader->slack = MAX(slack, 1));
}

static void note_waking(MxCpuReader *reader, int64_t latest)
{
	MxProcSchedule before = reader->own;

	reader->woken = mx_clock_now();
	reader->lateness = reader->woken - latest;
	if (knows_own_schedule(reader)) {
		reader->own = read_own_schedule(reader);
		reader->queued = reader->own.delay - before.delay;
		/* One that was too late to sleep took the CPU earlier, where the thread gave it up.
		 */
		if (reader->own.turns == before.turns)
			reader->queued = MAX(reader->lateness, 1);
	}
	reader->has_watched = false;
	reader->knows_previous = false;
	reader->wakings++;
}

MxWoken mx_reader_sleep(MxCpuReader *reader, int64_t time, int64_t slack)
{
	struct pollfd polled[] = { { reader->shared->quit, POLLIN, 0 },
				   { reader->samples ? reader->samples->fd : -1, POLLIN, 0 } };

	prepare_sleep(reader, MX_SLEEP_TIME, reader->is_real_time ? 0 : slack);

	struct timespec limit =
		mx_timespec(MAX(time + (reader->is_real_time ? slack : 0) - mx_clock_now(), 0));

	ppoll(polled, G_N_ELEMENTS(polled), &limit, NULL);
	note_waking(reader, time + slack);
	if (reader->shared->resting)
		return MX_WOKEN_TO_REST;
	return polled[1].revents ? MX_WOKEN_BY_SAMPLE : MX_WOKEN_BY_TIME;
}

/*
 * An interrupt runs the timers of each clock in the order of their latest times, and stops at one
 * that is not due. On this clock there is hardly ever another.
 */
bool mx_reader_await_interrupt(MxCpuReader *reader, int64_t time, int64_t slack)
{
	prepare_sleep(reader, MX_SLEEP_INTERRUPT, slack);

	/* Read in this order, the clocks make it early rather than late. */
	int64_t boot_time = mx_clock_read(CLOCK_BOOTTIME);
	int64_t now = mx_clock_now();
	struct timespec end = mx_timespec(boot_time - now + time);

	if (now >= time)
		return false;
	clock_nanosleep(CLOCK_BOOTTIME, TIMER_ABSTIME, &end, NULL);
	note_waking(reader, time + slack);
	return true;
}

const MxPrevious *mx_reader_previous(MxCpuReader *reader)
{
	MxPrevious *previous = &reader->previous;

	if (!reader->knows_previous && reader->switches) {
		*previous = mx_switches_find_previous(reader->switches, reader->shared->self);
	} else if (!reader->knows_previous) {
		*previous = (MxPrevious){ .left = reader->woken, .is_ready = true };
		mx_thread_search_find(reader->search, previous);
	}
	reader->knows_previous = true;
	return previous->tid ? previous : NULL;
}

bool mx_reader_find_watched(MxCpuReader *reader, int64_t time, MxWatchedThread *watched)
{
	const MxPrevious *previous = mx_reader_previous(reader);

	return reader->has_watched = previous && previous->left >= time &&
				     mx_watch_list_find(reader->shared->watch_list, previous->pid,
							previous->tid, watched);
}

/*
 * Unless preemption is lazy, a reader that gets its CPU at once has been queued for no time. On an
 * overloaded CPU it is nearly always queued too, but for long.
 */
static bool is_preemption_lazy(const MxCpuReader *reader)
{
	return reader->checks >= FIRST_CHECKS && reader->queued_part > 1 - RARE &&
	       reader->kept_part < 0.5;
}

bool mx_reader_is_often_declined(const MxCpuReader *reader)
{
	return reader->queued_part > RARE && !is_preemption_lazy(reader);
}

static bool has_come_at_once(MxCpuReader *reader)
{
	if (reader->lateness > 0)
		mx_latency_add(&reader->check_latency, reader->lateness);
	reader->checks += reader->checks < YIELD_MEMORY;
	reader->queued_part += ((reader->queued > 0) - reader->queued_part) / reader->checks;
	reader->kept_part += ((reader->queued > KEPT_WAITING) - reader->kept_part) / reader->checks;
	if (!knows_own_schedule(reader) || is_preemption_lazy(reader))
		return mx_latency_is_prompt(&reader->check_latency, reader->lateness);
	return !reader->queued;
}

bool mx_reader_spot_check(MxCpuReader *reader, int64_t time, MxWatchedThread *watched,
			  int64_t *weight)
{
	reader->empty_checks++;
	if (!mx_reader_find_watched(reader, time, watched))
		return false;

	bool is_prompt = has_come_at_once(reader);

	*weight = (int64_t)((double)*weight / MAX(reader->yield, LEAST_YIELD));
	reader->yield += (is_prompt - reader->yield) / YIELD_MEMORY;
	reader->empty_checks = 0;
	if (!is_prompt && mx_scheduling_is_real_time(watched->tid))
		mx_watch_list_exclude(reader->shared->watch_list, watched->tid);
	return is_prompt;
}

void mx_reader_report(MxCpuReader *reader, MxReaderSample *sample)
{
	reader->has_watched = true;
	sample->event.cpu = reader->cpu;
	mx_sample_queue_add(reader->shared->queue, sample);
}
