#include "display/waits/wakers.h"

#include "common/base/error.h"
#include "display/waits/states.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

struct MxWakers {
	GPtrArray *threads; /* by experiment, TID and start */
};

static int compare_thread(const MxThread *thread, const MxExperiment *experiment, int64_t tid,
			  int64_t start)
{
	return COMPARE(thread->process->experiment->number, experiment->number)
		       ?: COMPARE(thread->tid, tid) ?: COMPARE(thread->start, start);
}

static int compare_threads(const void *a, const void *b)
{
	const MxThread *other = *(MxThread *const *)b;

	return compare_thread(*(MxThread *const *)a, other->process->experiment, other->tid,
			      other->start);
}

static void *create_wakers(MxAnalysis *analysis)
{
	MxWakers wakers = { g_ptr_array_new() };

	g_ptr_array_extend(wakers.threads, analysis->profile->threads, NULL, NULL);
	g_ptr_array_sort(wakers.threads, compare_threads);
	return g_memdup2(&wakers, sizeof(wakers));
}

static void free_wakers(void *wakers)
{
	g_ptr_array_unref(((MxWakers *)wakers)->threads);
	g_free(wakers);
}

const MxWakers *mx_wakers(MxAnalysis *analysis)
{
	static const MxAttachment attachment = { create_wakers, free_wakers, false };

	return mx_analysis_attached(analysis, &attachment);
}

const MxThread *mx_wakers_find(const MxWakers *wakers, const MxExperiment *experiment, int64_t tid,
			       int64_t time)
{
	guint low = 0;

	for (guint high = wakers->threads->len; low < high;) {
		guint middle = low + (high - low) / 2;

		if (compare_thread(wakers->threads->pdata[middle], experiment, tid, time) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	const MxThread *found = low ? wakers->threads->pdata[low - 1] : NULL;

	return found && found->tid == tid && found->process->experiment == experiment ? found
										      : NULL;
}

const MxThread *mx_waker_of(const MxWakers *wakers, const MxThread *thread, const MxSwitch *at)
{
	return at->waker && at->waker != thread->tid
		       ? mx_wakers_find(wakers, thread->process->experiment, at->waker, at->time)
		       : NULL;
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
