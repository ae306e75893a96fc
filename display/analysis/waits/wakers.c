#include "display/analysis/waits/wakers.h"

#include "common/base/array.h"
#include "common/base/error.h"
#include "common/base/units.h"
#include "display/analysis/waits/states.h"
#include "display/model/events.h"

/* From an exit until the thread that waited for it has a CPU, on a busy machine. */
#define LONGEST_DELAY (100 * MX_MILLISECOND)

typedef struct {
	int64_t time;
	const MxThread *thread;
} Exit;

struct MxWakers {
	const MxAnalysis *analysis;
	GPtrArray *threads; /* by experiment, TID and start */
	GPtrArray *exits;   /* for each experiment: Exit, in order */
};

static int compare_thread(const MxThread *thread, const MxExperiment *experiment, int64_t tid,
			  int64_t start)
{
	return MX_COMPARE(thread->process->experiment->number, experiment->number)
		       ?: MX_COMPARE(thread->tid, tid) ?: MX_COMPARE(thread->start, start);
}

static int compare_threads(const void *a, const void *b)
{
	const MxThread *other = *(MxThread *const *)b;

	return compare_thread(*(MxThread *const *)a, other->process->experiment, other->tid,
			      other->start);
}

/* The last thread of @experiment with @tid that started before @time, or NULL. */
static const MxThread *find_thread(const MxWakers *wakers, const MxExperiment *experiment,
				   int64_t tid, int64_t time)
{
	guint low = MX_BISECT(i, wakers->threads->len,
			      compare_thread(wakers->threads->pdata[i], experiment, tid, time) < 0);
	const MxThread *found = low ? wakers->threads->pdata[low - 1] : NULL;

	return found && found->tid == tid && found->process->experiment == experiment ? found
										      : NULL;
}

const MxThread *mx_wakers_before_exec(const MxWakers *wakers, const MxThread *thread)
{
	const MxThread *earlier =
		find_thread(wakers, thread->process->experiment, thread->tid, thread->start);

	return earlier && mx_thread_last_time(earlier) >= thread->start - LONGEST_DELAY ? earlier
											: NULL;
}

static void list_exits(MxWakers *self, const MxProfile *profile)
{
	g_autofree bool *goes_on = g_new0(bool, profile->threads->len + 1);

	while (self->exits->len < profile->experiments->len)
		g_ptr_array_add(self->exits, g_array_new(FALSE, FALSE, sizeof(Exit)));
	for (guint i = self->threads->len; i--;) {
		const MxThread *thread = self->threads->pdata[i];
		const MxThread *earlier = mx_wakers_before_exec(self, thread);

		if (earlier)
			goes_on[earlier->index] = true;
		if (!goes_on[thread->index] && thread->end < INT64_MAX)
			g_array_append_vals(
				self->exits->pdata[thread->process->experiment->number - 1],
				&(Exit){ thread->end, thread }, 1);
	}
	for (guint i = 0; i < self->exits->len; i++)
		mx_times_sort(self->exits->pdata[i]);
}

static void *create_wakers(MxAnalysis *analysis)
{
	MxWakers wakers = { analysis, g_ptr_array_new(),
			    g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref) };

	g_ptr_array_extend(wakers.threads, analysis->profile->threads, NULL, NULL);
	g_ptr_array_sort(wakers.threads, compare_threads);
	list_exits(&wakers, analysis->profile);
	return g_memdup2(&wakers, sizeof(wakers));
}

static void free_wakers(void *wakers)
{
	g_ptr_array_unref(((MxWakers *)wakers)->threads);
	g_ptr_array_unref(((MxWakers *)wakers)->exits);
	g_free(wakers);
}

const MxWakers *mx_wakers(MxAnalysis *analysis)
{
	static const MxAttachment attachment = { create_wakers, free_wakers, false };

	return mx_analysis_attached(analysis, &attachment);
}

typedef struct {
	const MxProfile *profile;
	MxWaitCause cause;
} LastCause;

static void note_cause(G_GNUC_UNUSED const MxThread *thread, const MxSample *samples, size_t count,
		       void *context, G_GNUC_UNUSED GError **failure)
{
	LastCause *last = context;

	for (size_t i = 0; i < count; i++) {
		MxWaitCause cause = mx_event_cause(last->profile->events->pdata[samples[i].event]);

		if (cause != MX_WAIT_CPU && cause != MX_WAIT_CAUSES)
			last->cause = cause;
	}
}

/* The cause of the last sample of a block, or MX_WAIT_CAUSES. */
static MxWaitCause cause_of_block(const MxAnalysis *analysis, const MxThread *thread, int64_t from,
				  int64_t to)
{
	LastCause last = { analysis->profile, MX_WAIT_CAUSES };

	/* Paths are kept, so this scan must not be interrupted. */
	mx_scan_thread(&(MxAnalysis){ .profile = analysis->profile }, thread, from, to - 1,
		       note_cause, &last, NULL);
	return last.cause;
}

/*
 * The kernel stops telling of a thread before its exit wakes those that wait for it. In its own
 * process they are in a join, which is a wait for a lock.
 */
static MxWaker find_exit(const MxWakers *wakers, const MxThread *thread, const MxSwitch *at)
{
	const GArray *exits = wakers->exits->pdata[thread->process->experiment->number - 1];
	uint32_t count = mx_times_count_until(exits, at->time);
	const Exit *last = count ? &g_array_index(exits, Exit, count - 1) : NULL;
	MxWaker none = { NULL, at->time };

	if (!last || last->thread == thread || last->time <= at[-1].time ||
	    last->time < at->time - LONGEST_DELAY)
		return none;

	MxWaitCause cause = cause_of_block(wakers->analysis, thread, at[-1].time, at->time);
	bool fits = last->thread->process == thread->process ? cause != MX_WAIT_IO
							     : cause != MX_WAIT_LOCK;

	return fits && cause != MX_WAIT_SLEEP ? (MxWaker){ last->thread, last->time } : none;
}

MxWaker mx_waker_of(const MxWakers *wakers, const MxThread *thread, const MxSwitch *at)
{
	if (at->waker && at->waker != thread->tid)
		return (MxWaker){ find_thread(wakers, thread->process->experiment, at->waker,
					      at->time),
				  at->time };
	if (at > (MxSwitch *)mx_scan_switches(wakers->analysis, thread)->data &&
	    at[-1].state == MX_THREAD_BLOCKED && at->state == MX_THREAD_RUNNING)
		return find_exit(wakers, thread, at);
	return (MxWaker){ NULL, at->time };
}

bool mx_require_wakeups(MxAnalysis *analysis, GError **error)
{
	const GPtrArray *experiments = analysis->profile->experiments;
	bool any = false;

	for (guint i = 0; i < experiments->len; i++)
		any |= ((MxExperiment *)experiments->pdata[i])->has_wakeups;
	for (guint i = 0; any && i < experiments->len; i++) {
		const MxExperiment *experiment = experiments->pdata[i];

		if (!experiment->has_wakeups)
			mx_analysis_warn(analysis, "%s has no wakeups, and is left out",
					 experiment->path);
	}
	return mx_require_waits(analysis->profile, error) &&
	       (any ||
		mx_fail(error, MX_ERROR_USAGE,
			"no wakeups were recorded: the kernel tells which thread woke which only "
			"to root, with tracefs mounted at /sys/kernel/tracing"));
}
