#include "display/query/sides.h"

unsigned mx_side_count(const MxAnalysis *analysis)
{
	if (analysis->compare == MX_COMPARE_OFF)
		return 1;
	return analysis->baseline->len ? 2 : MAX(analysis->profile->group_count, 1);
}

bool mx_sides_are_groups(const MxAnalysis *analysis)
{
	return mx_side_count(analysis) > 1 && !analysis->baseline->len;
}

static bool chooses_times(const MxCondition *condition)
{
	/* The slices of foreach have no owner. */
	return condition->owner ? condition->chooses_times
				: condition->first > 0 || condition->last < INT64_MAX;
}

/* Whether the baseline has a choice of its own in place of @condition. */
static bool is_replaced(const MxAnalysis *analysis, const MxCondition *condition)
{
	for (guint i = 0; i < analysis->baseline->len; i++) {
		const MxCondition *own = analysis->baseline->pdata[i];

		if (!g_strcmp0(own->owner, condition->owner) ||
		    (chooses_times(own) && chooses_times(condition)))
			return true;
	}
	return false;
}

char *mx_side_name(const MxAnalysis *analysis, unsigned side)
{
	if (!analysis->baseline->len)
		return g_strdup(analysis->profile->group_names->pdata[side]);

	const GPtrArray *conditions = side ? analysis->selection : analysis->baseline;
	GString *name = g_string_new(NULL);

	for (guint i = 0; i < conditions->len; i++) {
		const MxCondition *condition = conditions->pdata[i];

		if (is_replaced(analysis, condition))
			g_string_append_printf(name, name->len ? ", %s" : "%s", condition->text);
	}
	return g_string_free(g_string_append(name, name->len ? "" : "all"), FALSE);
}

typedef struct {
	MxCondition condition;
	uint32_t group;
} GroupCondition;

static bool test_group(MxCondition *condition, const MxThread *thread,
		       G_GNUC_UNUSED const MxSample *sample, G_GNUC_UNUSED GError **error)
{
	return thread->process->experiment->group == ((GroupCondition *)condition)->group;
}

static MxCondition *new_group_condition(const MxProfile *profile, unsigned side)
{
	GroupCondition *self = mx_condition_new(sizeof(*self), profile->group_names->pdata[side]);

	self->condition.test = test_group;
	self->condition.by_thread = true;
	self->group = side + 1;
	return &self->condition;
}

GPtrArray *mx_side_selection(const MxAnalysis *analysis, unsigned side)
{
	GPtrArray *selection = g_ptr_array_new_with_free_func((GDestroyNotify)mx_condition_free);
	bool has_own = mx_side_count(analysis) > 1 && side == 0;

	if (mx_sides_are_groups(analysis))
		g_ptr_array_add(selection, new_group_condition(analysis->profile, side));
	for (guint i = 0; i < analysis->selection->len; i++)
		if (!has_own || !is_replaced(analysis, analysis->selection->pdata[i]))
			g_ptr_array_add(selection,
					mx_condition_share(analysis->selection->pdata[i]));
	for (guint i = 0; has_own && i < analysis->baseline->len; i++)
		g_ptr_array_add(selection, mx_condition_share(analysis->baseline->pdata[i]));
	return selection;
}

GPtrArray *mx_selection_across_groups(const MxAnalysis *analysis)
{
	GPtrArray *selection = g_ptr_array_new();

	for (guint i = 0; i < analysis->selection->len; i++)
		if (((MxCondition *)analysis->selection->pdata[i])->test != test_group)
			g_ptr_array_add(selection, analysis->selection->pdata[i]);
	return selection;
}

bool mx_sides_visit(MxAnalysis *analysis, MxSideFunc run, void *context, GError **error)
{
	GPtrArray *selection = analysis->selection;
	MxCompareMode mode = analysis->compare;
	bool done = true;

	for (unsigned side = 0; done && side < mx_side_count(analysis); side++) {
		g_autofree char *name = mx_side_name(analysis, side);
		g_autoptr(GPtrArray) own = mx_side_selection(analysis, side);

		analysis->selection = own;
		analysis->compare = MX_COMPARE_OFF;
		done = run(analysis, name, context, error);
		analysis->selection = selection;
		analysis->compare = mode;
	}
	return done;
}
