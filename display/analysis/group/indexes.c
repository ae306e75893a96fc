#include "display/analysis/group/indexes.h"

#include <inttypes.h>
#include <string.h>

#include "common/base/array.h"
#include "common/base/error.h"
#include "display/analysis/group/keys.h"

static const struct {
	const char *name, *text;
	const MxGroupKey *key;
} predefined[] = {
	{ "Threads", "THRID", &mx_group_by_thread },
	{ "CPUs", "CPUID", &mx_group_by_cpu },
	{ "Samples", "SAMPLE_MAP", &mx_group_by_period },
	{ "GCEvents", "GCEVENT_MAP", &mx_group_by_gc_pause },
	{ "Seconds", "TSTAMP/1000000000", &mx_group_by_second },
	{ "Processes", "PID", &mx_group_by_process },
	{ "Experiment_IDs", "EXPID", &mx_group_by_experiment },
};

static void clear_index(void *index)
{
	g_free(((MxDefinition *)index)->name);
	g_free(((MxDefinition *)index)->text);
}

static void add_index(GArray *indexes, const char *name, const char *text)
{
	g_array_append_vals(indexes, &(MxDefinition){ g_strdup(name), g_strdup(text) }, 1);
}

static void *create_indexes(G_GNUC_UNUSED MxAnalysis *analysis)
{
	GArray *indexes = mx_array_new(sizeof(MxDefinition), clear_index);

	for (size_t i = 0; i < G_N_ELEMENTS(predefined); i++)
		add_index(indexes, predefined[i].name, predefined[i].text);
	return indexes;
}

static const MxAttachment attachment = { create_indexes, (GDestroyNotify)g_array_unref, true };

const GArray *mx_indexes(MxAnalysis *analysis)
{
	return mx_analysis_attached(analysis, &attachment);
}

void mx_indexes_offer(MxAnalysis *analysis, MxSuggestions *suggestions)
{
	const GArray *indexes = mx_indexes(analysis);

	for (guint i = 0; i < indexes->len; i++)
		mx_suggestions_offer(suggestions, g_array_index(indexes, MxDefinition, i).name);
}

static size_t place_of(const GArray *indexes, const MxDefinition *index)
{
	return index - (const MxDefinition *)indexes->data;
}

static bool check_name(const GArray *indexes, const char *name, GError **error)
{
	const MxDefinition *old = mx_definition_find(indexes, name);

	if (!g_ascii_isalpha(*name) ||
	    name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")])
		return mx_fail(
			error, MX_ERROR_USAGE,
			"the name of an index object is a letter, then letters, digits or _");
	if (old && place_of(indexes, old) < G_N_ELEMENTS(predefined))
		return mx_fail(error, MX_ERROR_USAGE, "the index object %s is predefined",
			       old->name);
	return old || indexes->len < MX_MAX_INDEXES ||
	       mx_fail(error, MX_ERROR_USAGE, "there can be at most %d index objects",
		       MX_MAX_INDEXES);
}

bool mx_index_define(MxAnalysis *analysis, const char *name, const char *text, const char **fault,
		     GError **error)
{
	GArray *indexes = mx_analysis_attached(analysis, &attachment);
	const MxDefinition *old = mx_definition_find(indexes, name);

	*fault = name;
	if (!check_name(indexes, name, error))
		return false;

	g_autoptr(MxCondition) expression = mx_filter_parse(NULL, text, fault, error);

	if (!expression)
		return false;
	if (old)
		g_array_remove_index(indexes, place_of(indexes, old));
	add_index(indexes, name, text);
	return true;
}

static int64_t expression_value(MxGrouping *grouping, const MxThread *thread,
				const MxSample *sample, GError **failure)
{
	return mx_filter_value(grouping->expression, thread, sample, failure);
}

/* As in gprofng. Tokens such as CPUID are -1 where they have no value. */
static char *expression_label(const MxGrouping *grouping, int64_t value)
{
	return value == -1 ? g_strdup("<Unknown>")
			   : g_strdup_printf("%s 0x%016" PRIx64 " (%" PRId64 ")", grouping->name,
					     (uint64_t)value, value);
}

static const MxGroupKey by_expression = {
	.value = expression_value,
	.label = expression_label,
	.fields = { "value" },
};

const MxGroupKey *mx_index_key(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(predefined); i++)
		if (!g_ascii_strcasecmp(predefined[i].name, name))
			return predefined[i].key;
	return NULL;
}

MxGrouping *mx_index_grouping(MxAnalysis *analysis, const MxDefinition *index, GError **error)
{
	if (mx_index_key(index->name))
		return mx_grouping_new(analysis, mx_index_key(index->name), error);

	g_autoptr(MxGrouping) grouping = mx_grouping_new(analysis, &by_expression, error);
	const char *fault;

	grouping->name = g_strdup(index->name);
	grouping->expression = mx_filter_parse(NULL, index->text, &fault, error);
	return grouping->expression &&
			       grouping->expression->prepare(grouping->expression, analysis, error)
		       ? g_steal_pointer(&grouping)
		       : NULL;
}
