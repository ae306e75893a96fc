#include "display/table/export/metadata.h"

#include "common/base/text.h"
#include "display/query/sides.h"

#define MAX_TITLE_PATHS 3

unsigned mx_export_event(const MxAnalysis *analysis)
{
	return analysis->sort.event;
}

const MxEventType *mx_export_event_type(const MxAnalysis *analysis)
{
	return analysis->profile->events->pdata[mx_export_event(analysis)];
}

const MxManifest *mx_export_manifest(const MxAnalysis *analysis)
{
	const MxExperiment *first = analysis->profile->experiments->pdata[0];

	return first->manifest;
}

const char *const mx_category_names[MX_CATEGORIES] = {
	"Other", "Native", "Java or Python", "Generated", "Runtime", "Kernel",
};

MxCategory mx_function_category(const MxCatalog *catalog, uint32_t function)
{
	uint32_t index = mx_function(catalog, function)->object;
	const MxObject *object = mx_object(catalog, index);

	if (mx_function(catalog, function)->method)
		return MX_CATEGORY_MANAGED;
	if (index == MX_OBJECT_NONE)
		return MX_CATEGORY_OTHER;
	if (index == MX_OBJECT_KERNEL)
		return MX_CATEGORY_KERNEL;
	if (!object->module)
		return MX_CATEGORY_GENERATED;
	return object->runtime ? MX_CATEGORY_RUNTIME : MX_CATEGORY_NATIVE;
}

static char *comparison_title(const MxAnalysis *analysis)
{
	g_autofree char *before = mx_side_name(analysis, 0);
	g_autofree char *after = mx_side_name(analysis, 1);
	g_autofree char *title = g_strdup_printf("From %s to %s", before, after);

	return mx_text_printable(title);
}

char *mx_export_title(const MxAnalysis *analysis)
{
	if (mx_side_count(analysis) > 1)
		return comparison_title(analysis);

	const GPtrArray *experiments = analysis->profile->experiments;
	g_autoptr(GString) title = g_string_new(NULL);

	for (guint i = 0; i < MIN(experiments->len, MAX_TITLE_PATHS); i++) {
		const MxExperiment *experiment = experiments->pdata[i];

		g_string_append_printf(title, i ? ", %s" : "%s", experiment->path);
	}
	if (experiments->len > MAX_TITLE_PATHS)
		g_string_append_printf(title, " and %u more", experiments->len - MAX_TITLE_PATHS);
	return mx_text_printable(title->str);
}

char *mx_export_settings(const MxAnalysis *analysis)
{
	g_autoptr(GString) text = g_string_new(mx_view_mode_names[analysis->mode]);

	g_string_append(text, " view");
	for (guint i = 0; i < analysis->selection->len; i++) {
		const MxCondition *condition = analysis->selection->pdata[i];

		g_string_append_printf(text, "; %s %s", condition->owner, condition->text);
	}
	return mx_text_printable(text->str);
}

char *mx_export_function_name(const MxAnalysis *analysis, uint32_t function)
{
	g_autofree char *name = mx_analysis_function_name(analysis, function);

	return mx_text_printable(name);
}
