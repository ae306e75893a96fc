#include "display/query/analysis.h"

#include "display/model/events.h"
#include "display/query/ratios.h"
#include "display/query/scan.h"
#include "display/query/visibility.h"

#define DEFAULT_NOISE 0.05

static void warn_of_missing_waits(MxAnalysis *analysis)
{
	const GPtrArray *experiments = analysis->profile->experiments;

	for (guint i = 0; mx_events_count_sums(analysis->profile) && i < experiments->len; i++) {
		const MxExperiment *experiment = experiments->pdata[i];

		if (!experiment->has_waits)
			mx_analysis_warn(
				analysis,
				"%s was recorded without -w on, so its 'wall' is only CPU time",
				experiment->path);
	}
}

static void fail_at_clock_sample(G_GNUC_UNUSED const MxThread *thread, const MxSample *samples,
				 size_t count, void *context, GError **failure)
{
	const MxProfile *profile = context;
	unsigned cpu = mx_profile_cpu_event(profile);

	for (size_t i = 0; i < count && !*failure; i++) {
		uint32_t frame = mx_stack(profile->recorded, samples[i].stack)->frame;

		if (samples[i].event == cpu &&
		    mx_frame(profile->recorded, frame)->type != MX_FRAME_UNSAMPLED)
			mx_fail(failure, MX_ERROR_INTERRUPTED, "the clock was sampled");
	}
}

static bool lacks_clock(const MxAnalysis *analysis)
{
	MxProfile *profile = analysis->profile;

	for (guint i = 0; i < profile->experiments->len; i++)
		if (((MxExperiment *)profile->experiments->pdata[i])->manifest->interval_ns)
			return false;
	return profile->events->len > 1 &&
	       mx_scan_all(analysis, NULL, fail_at_clock_sample, profile, NULL);
}

MxAnalysis *mx_analysis_new(MxProfile *profile)
{
	MxAnalysis *analysis = g_new0(MxAnalysis, 1);

	analysis->profile = profile;
	profile->lacks_clock = lacks_clock(analysis);
	analysis->selection = g_ptr_array_new_with_free_func((GDestroyNotify)mx_condition_free);
	analysis->baseline = g_ptr_array_new_with_free_func((GDestroyNotify)mx_condition_free);
	analysis->noise = DEFAULT_NOISE;
	analysis->formulas = g_ptr_array_new_with_free_func((GDestroyNotify)mx_formula_free);
	mx_ratios_define(profile, analysis->formulas);
	analysis->metrics = mx_ratios_with_defaults(profile, analysis->formulas);
	analysis->sort = g_array_index(analysis->metrics, MxMetric, 0);
	analysis->warnings = g_ptr_array_new_with_free_func(g_free);
	analysis->roles = mx_roles_find(profile);
	analysis->attached = g_hash_table_new(NULL, NULL);
	warn_of_missing_waits(analysis);
	return analysis;
}

void *mx_analysis_attached(MxAnalysis *analysis, const MxAttachment *attachment)
{
	void *state = g_hash_table_lookup(analysis->attached, attachment);

	if (!state) {
		state = attachment->create(analysis);
		g_hash_table_insert(analysis->attached, (void *)attachment, state);
	}
	return state;
}

static void free_attached(void *attachment, void *state, G_GNUC_UNUSED void *context)
{
	((const MxAttachment *)attachment)->free(state);
}

void mx_analysis_free(MxAnalysis *analysis)
{
	if (!analysis)
		return;
	g_ptr_array_unref(analysis->selection);
	g_ptr_array_unref(analysis->baseline);
	g_hash_table_foreach(analysis->attached, free_attached, NULL);
	g_hash_table_unref(analysis->attached);
	for (int mode = 0; mode < MX_VIEW_MODES; mode++)
		g_clear_pointer(&analysis->views[mode], mx_view_free);
	g_free(analysis->roles);
	g_free(analysis->sampled_stacks);
	g_ptr_array_unref(analysis->warnings);
	g_array_unref(analysis->metrics);
	g_ptr_array_unref(analysis->formulas);
	g_free(analysis->chosen_metrics);
	g_free(analysis->default_metrics);
	mx_profile_free(analysis->profile);
	g_free(analysis);
}

const MxCondition *mx_analysis_selected(const MxAnalysis *analysis, const char *owner)
{
	for (guint i = 0; i < analysis->selection->len; i++) {
		const MxCondition *condition = analysis->selection->pdata[i];

		if (!g_strcmp0(condition->owner, owner))
			return condition;
	}
	return NULL;
}

void mx_analysis_select(MxAnalysis *analysis, const char *owner, MxCondition *condition)
{
	g_ptr_array_remove(analysis->selection, (void *)mx_analysis_selected(analysis, owner));
	analysis->was_scanned = analysis->is_selection_checked = false;
	if (condition) {
		condition->owner = owner;
		g_ptr_array_add(analysis->selection, condition);
	}
}

void mx_analysis_clip(const MxAnalysis *analysis, int64_t *first, int64_t *last)
{
	for (guint i = 0; i < analysis->selection->len; i++) {
		const MxCondition *condition = analysis->selection->pdata[i];

		*first = MAX(*first, condition->first);
		*last = MIN(*last, condition->last);
	}
}

MxView *mx_analysis_view(MxAnalysis *analysis, MxViewMode mode)
{
	if (!analysis->views[mode])
		analysis->views[mode] = mx_visibility_new_view(analysis, mode);
	return analysis->views[mode];
}

static void note_stacks(G_GNUC_UNUSED const MxThread *thread, const MxSample *samples, size_t count,
			void *stacks, G_GNUC_UNUSED GError **failure)
{
	for (size_t i = 0; i < count; i++)
		mx_bits_add(stacks, samples[i].stack);
}

static bool find_sampled_stacks(MxAnalysis *analysis, GError **error)
{
	g_autofree MxBits *stacks = mx_bits_new(analysis->profile->recorded->stacks->len);

	if (!mx_scan_all(analysis, NULL, note_stacks, stacks, error))
		return false;
	analysis->sampled_stacks = g_steal_pointer(&stacks);
	return true;
}

bool mx_analysis_complete(MxAnalysis *analysis, MxView *view, GError **error)
{
	if (mx_view_is_full(view))
		return true;
	if (!analysis->sampled_stacks && !find_sampled_stacks(analysis, error))
		return false;

	const MxBits *sampled = analysis->sampled_stacks;
	g_autofree MxBits *stacks =
		g_memdup2(sampled, sizeof(MxBits) + sampled->word_count * sizeof(uint64_t));

	if (!mx_view_map_all(view, stacks, analysis->interrupt, error))
		return false;
	/* A stack of which nothing is shown gets its stand-in only when it is asked for. */
	for (uint32_t stack = 0; (stack = mx_bits_above(sampled, stack));)
		mx_view_map(view, stack, NULL);
	mx_view_set_full(view);
	return true;
}

MxView *mx_analysis_complete_view(MxAnalysis *analysis, MxViewMode mode, GError **error)
{
	MxView *view = mx_analysis_view(analysis, mode);

	return mx_analysis_complete(analysis, view, error) ? view : NULL;
}

char *mx_analysis_function_name(const MxAnalysis *analysis, uint32_t function)
{
	MxCatalog *catalog = analysis->profile->catalog;
	const char *name = mx_function_name(catalog, function, analysis->name_form);
	uint32_t index = mx_function(catalog, function)->object;
	const MxObject *object = mx_object(catalog, index);

	if (!analysis->name_objects || index == MX_OBJECT_NONE)
		return g_strdup(name);
	return g_strdup_printf(object->module ? "%s [%s]" : "%s %s", name, object->name);
}

bool mx_analysis_is_called(const MxAnalysis *analysis, uint32_t function, const char *name)
{
	g_autofree char *shown = mx_analysis_function_name(analysis, function);

	for (int form = 0; form < MX_NAME_FORMS; form++)
		if (g_str_equal(name, mx_function_name(analysis->profile->catalog, function, form)))
			return true;
	return g_str_equal(name, shown);
}

void mx_analysis_warn(MxAnalysis *analysis, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_ptr_array_add(analysis->warnings, g_strdup_vprintf(format, arguments));
	va_end(arguments);
}
