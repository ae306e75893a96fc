#include "display/query/times.h"

#include "common/base/units.h"
#include "display/query/scan.h"

/* With more, they are further apart than the grain. */
#define MAX_PROBES 1000000

typedef struct {
	const MxScan *scan;
	const MxExperiment *experiment;
	GPtrArray *threads; /* MxThread: those that are selected, the latest that met it first */
	GError *failure;
} Search;

static bool is_selected(Search *search, int64_t time)
{
	MxSample sample = { .time = time, .stack = MX_STACK_EMPTY };
	void **threads = search->threads->pdata;

	for (guint i = 0; i < search->threads->len && !search->failure; i++) {
		void *thread = threads[i];

		if (mx_scan_meets(search->scan->sample_tests, thread, &sample, &search->failure)) {
			threads[i] = threads[0];
			threads[0] = thread;
			return true;
		}
	}
	return false;
}

/* The first time after @low with the answer of @high, which is @selected. */
static int64_t find_change(Search *search, int64_t low, int64_t high, bool selected)
{
	while (high - low > 1) {
		int64_t middle = low + (high - low) / 2;

		*(is_selected(search, middle) == selected ? &high : &low) = middle;
	}
	return high;
}

static int64_t next_probe(const MxExperiment *experiment, int64_t time, int64_t grain)
{
	const GArray *cuts[] = { experiment->marks, experiment->periods, experiment->phases };
	int64_t next = time + grain;

	for (size_t i = 0; i < G_N_ELEMENTS(cuts); i++) {
		uint32_t at = cuts[i] ? mx_times_count_until(cuts[i], time) : 0;

		if (cuts[i] && at < cuts[i]->len)
			next = MIN(next, *(int64_t *)(cuts[i]->data +
						      (size_t)at * g_array_get_element_size(
									   (GArray *)cuts[i])));
	}
	return next;
}

static void find_windows(Search *search, int64_t grain, GArray *windows)
{
	const MxExperiment *experiment = search->experiment;
	int64_t first = search->scan->first, last = MIN(search->scan->last, experiment->duration);
	MxWindow window = { experiment, .first = first, last };
	bool inside = first <= last && is_selected(search, first);

	grain = MAX(grain, (last - first) / MAX_PROBES + 1);
	for (int64_t time = first; search->scan->sample_tests->len && time < last;) {
		int64_t next = MIN(next_probe(experiment, time, grain), last);

		if (search->failure ||
		    !mx_may_continue(search->scan->analysis->interrupt, &search->failure))
			return;
		if (is_selected(search, next) != inside) {
			int64_t change = find_change(search, time, next, !inside);

			window.last = change - 1;
			if (inside)
				g_array_append_val(windows, window);
			window.first = change;
			inside = !inside;
		}
		time = next;
	}
	window.last = last;
	if (inside)
		g_array_append_val(windows, window);
}

static void offer(Search *search, const MxThread *thread)
{
	if (!search->failure && thread->process->experiment == search->experiment &&
	    mx_scan_meets(search->scan->thread_tests, thread, &(MxSample){ 0 }, &search->failure))
		g_ptr_array_add(search->threads, (void *)thread);
}

GArray *mx_selected_times(MxAnalysis *analysis, const GPtrArray *selection,
			  const MxExperiment *experiment, int64_t grain, GError **error)
{
	const GPtrArray *all = analysis->profile->threads;
	g_autoptr(GArray) windows = g_array_new(FALSE, FALSE, sizeof(MxWindow));
	g_autoptr(GArray) no_pauses = g_array_new(FALSE, FALSE, sizeof(MxPauseRecord));
	g_autoptr(GPtrArray) threads = g_ptr_array_new();
	MxProcess no_process = { .experiment = experiment, .gc_pauses = no_pauses };
	/* Tests of names have a false answer ready for the index after the last. */
	MxThread stand_in = { .index = all->len, .process = &no_process };
	g_auto(MxScan) scan = { 0 };
	Search search = { &scan, experiment, .threads = threads };

	if (!mx_scan_prepare(&scan, analysis, selection, error))
		return NULL;
	for (guint i = 0; experiment->thread_count && i < all->len; i++)
		offer(&search, all->pdata[i]);
	if (!experiment->thread_count)
		offer(&search, &stand_in);
	find_windows(&search, grain, windows);
	if (!search.failure)
		return g_steal_pointer(&windows);
	g_propagate_error(error, search.failure);
	return NULL;
}

bool mx_window_is_selected(MxAnalysis *analysis, const MxWindow *window, bool *selected,
			   GError **error)
{
	g_autoptr(MxCondition) only =
		mx_condition_new_window(window->first, MAX(window->first, window->last), "");
	g_autoptr(GPtrArray) selection = g_ptr_array_new();

	g_ptr_array_extend(selection, analysis->selection, NULL, NULL);
	g_ptr_array_add(selection, only);

	g_autoptr(GArray) times =
		mx_selected_times(analysis, selection, window->experiment, MX_SECOND, error);

	*selected = times && times->len;
	return times;
}
