#include "display/analysis/warmup/runs.h"

#include <math.h>

#include "common/base/array.h"

static void clear_runs(void *runs)
{
	for (int i = 0; i < MX_RUN_MEASURES; i++)
		g_array_unref(((MxRuns *)runs)->values[i]);
}

static bool is_run_of(const MxExperiment *experiment, const MxExperiment *other)
{
	const MxManifest *first = experiment->manifest, *second = other->manifest;

	return first->rank < 0 && first->command && second->command &&
	       g_strv_equal((const char *const *)first->command,
			    (const char *const *)second->command);
}

static int64_t steady_time(const MxVerdict *verdict)
{
	return verdict->steady.start == MX_NEVER ? INT64_MAX : verdict->steady.start;
}

static MxRuns sum_up(const MxVerdict *const *verdicts, unsigned count)
{
	MxRuns runs = { verdicts[0]->process->experiment->group, count,
			.span = verdicts[0]->speed.name };

	for (int i = 0; i < MX_RUN_MEASURES; i++)
		runs.values[i] = g_array_new(FALSE, FALSE, sizeof(int64_t));
	for (unsigned i = 0; i < count; i++) {
		const MxVerdict *each = verdicts[i];
		int64_t values[] = { steady_time(each),
				     each->steady.start == MX_NEVER ? INT64_MAX : each->before,
				     each->speed.final.duration };

		for (int j = 0; j < MX_RUN_MEASURES; j++)
			g_array_append_val(runs.values[j], values[j]);
		runs.classes[each->class]++;
		if (each->speed.name != runs.span)
			runs.span = NULL;
	}
	if (!runs.span)
		g_array_set_size(runs.values[MX_RUN_SPAN], 0);
	for (int i = 0; i < MX_RUN_MEASURES; i++)
		mx_times_sort(runs.values[i]);
	for (unsigned i = 0; i < count; i++)
		if (steady_time(verdicts[i]) == mx_runs_median(runs.values[MX_RUN_STEADY]))
			runs.typical = verdicts[i]->process->experiment;
	return runs;
}

GArray *mx_runs_find(const MxProfile *profile, const GArray *verdicts)
{
	g_autofree const MxVerdict **busiest = g_new0(const MxVerdict *, profile->experiments->len);
	GArray *all = mx_array_new(sizeof(MxRuns), clear_runs);
	unsigned count = 0;

	for (guint i = 0; i < verdicts->len; i++) {
		const MxVerdict *each = &g_array_index(verdicts, MxVerdict, i);

		if (!count || busiest[count - 1]->process->experiment != each->process->experiment)
			busiest[count++] = each;
		else if (each->total > busiest[count - 1]->total)
			busiest[count - 1] = each;
	}
	for (unsigned first = 0, last = 0; first < count; first = last) {
		const MxExperiment *experiment = busiest[first]->process->experiment;
		bool are_runs = true;

		for (;
		     last < count && busiest[last]->process->experiment->group == experiment->group;
		     last++)
			are_runs &= is_run_of(busiest[last]->process->experiment, experiment);
		if (are_runs && last - first > 1)
			g_array_append_vals(all,
					    (MxRuns[]){ sum_up(busiest + first, last - first) }, 1);
	}
	return all;
}

const MxRuns *mx_runs_of_group(const GArray *all, uint32_t group)
{
	for (guint i = 0; i < all->len; i++)
		if (g_array_index(all, MxRuns, i).group == group)
			return &g_array_index(all, MxRuns, i);
	return NULL;
}

/* By the normal approximation, with a correction for continuity. */
double mx_runs_chance(const GArray *first, const GArray *second)
{
	double pairs = (double)first->len * second->len, above = 0;

	for (guint i = 0; i < first->len; i++) {
		int64_t value = g_array_index(first, int64_t, i);

		above += (mx_times_count_until(second, value - 1) +
			  mx_times_count_until(second, value)) /
			 2.0;
	}
	return erfc(MAX(fabs(above - pairs / 2) - 0.5, 0) /
		    sqrt(pairs * (first->len + second->len + 1) / 6));
}
