#include "display/analysis/platform/summary.h"
#include "display/query/times.h"

static void clear_machine(void *machine)
{
	g_array_unref(((MxMachineSelection *)machine)->spans);
}

static void clip_spans(GArray *spans, const MxPlatform *platform)
{
	guint kept = 0;

	for (guint i = 0; i < spans->len; i++) {
		MxSpan span = g_array_index(spans, MxSpan, i);

		span.first = MAX(span.first, platform->first_time);
		span.last = MIN(span.last, platform->last_time - 1);
		if (span.first <= span.last)
			g_array_index(spans, MxSpan, kept++) = span;
	}
	g_array_set_size(spans, kept);
}

/* Whether the conditions on whole threads, which include those on experiments, let any pass. */
static bool find_presence(MxAnalysis *analysis, const GPtrArray *selection,
			  const MxExperiment *experiment, bool *present, GError **error)
{
	g_autoptr(GPtrArray) on_threads = g_ptr_array_new();

	for (guint i = 0; i < selection->len; i++)
		if (((MxCondition *)selection->pdata[i])->by_thread)
			g_ptr_array_add(on_threads, selection->pdata[i]);

	g_autoptr(GArray) spans = mx_selected_times(analysis, on_threads, experiment, 1, error);

	*present = spans && spans->len;
	return spans;
}

static bool add_machine(GArray *machines, MxAnalysis *analysis, const GPtrArray *selection,
			const MxExperiment *experiment, GError **error)
{
	MxMachineSelection machine = { .usage = mx_usage_of(analysis, experiment, error) };

	if (!machine.usage || !(machine.spans = mx_selected_times(analysis, selection, experiment,
								  machine.usage->interval, error)))
		return false;
	clip_spans(machine.spans, machine.usage->platform);
	g_array_append_val(machines, machine);
	return true;
}

GArray *mx_machines_select(MxAnalysis *analysis, const GPtrArray *selection, GError **error)
{
	const GPtrArray *experiments = analysis->profile->experiments;
	g_autoptr(GArray) machines = g_array_new(FALSE, FALSE, sizeof(MxMachineSelection));
	g_autoptr(GPtrArray) without = g_ptr_array_new();

	g_array_set_clear_func(machines, clear_machine);
	for (guint i = 0; i < experiments->len; i++) {
		MxExperiment *experiment = experiments->pdata[i];
		bool present;

		if (!find_presence(analysis, selection, experiment, &present, error))
			return NULL;
		if (present && !mx_experiment_has_usage(experiment))
			g_ptr_array_add(without, experiment);
		else if (present && !add_machine(machines, analysis, selection, experiment, error))
			return NULL;
	}
	if (!machines->len && without->len) {
		mx_usage_of(analysis, without->pdata[0], error);
		return NULL;
	}
	if (!machines->len) {
		mx_fail(error, MX_ERROR_USAGE,
			"the selection leaves no experiment; platform data belongs to no thread");
		return NULL;
	}
	if (without->len)
		mx_analysis_warn(analysis, "%s%s no platform data",
				 ((MxExperiment *)without->pdata[0])->path,
				 without->len > 1 ? " and others have" : " has");
	return g_steal_pointer(&machines);
}
