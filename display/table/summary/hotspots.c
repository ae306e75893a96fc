#include <string.h>

#include "display/analysis/group/sets.h"
#include "display/table/summary/sections.h"

#define DEFAULT_HOTSPOTS 10
#define LONG_NAME 44
/* Below this share, the other way in which a Java method ran is not mentioned. */
#define NOTABLE_PERCENT 5

static const char *module_of(const MxCatalog *catalog, const MxHotspot *hotspot, const char **sets)
{
	uint32_t object = mx_function(catalog, hotspot->function)->object;

	if (object == MX_OBJECT_NONE)
		return NULL;
	if (sets[object] || object != MX_OBJECT_JAVA)
		return sets[object] ?: mx_object(catalog, object)->name;
	return hotspot->compiled >= hotspot->interpreted ? "[Compiled Java code]"
							 : "[Interpreted Java code]";
}

static char *remark_on(const MxHotspot *hotspot)
{
	int64_t lesser = MIN(hotspot->compiled, hotspot->interpreted);
	double percent = 100.0 * (double)lesser / (double)hotspot->cpu;

	if (percent < NOTABLE_PERCENT)
		return NULL;
	return g_strdup_printf("  (%.0f%% %s)", percent,
			       lesser == hotspot->interpreted ? "interpreted" : "compiled");
}

/* Long lists of parameters would push the table off the screen. */
static char *abbreviate(const MxAnalysis *analysis, uint32_t function, const char *name)
{
	const char *brief = mx_function_name(analysis->profile->catalog, function, MX_NAME_SHORT);
	bool has_parameters = g_str_has_prefix(name, brief) && name[strlen(brief)] == '(';

	return has_parameters && strlen(name) > LONG_NAME ? g_strconcat(brief, "(...)", NULL)
							  : g_strdup(name);
}

bool mx_summary_add_hotspots(MxTable *summary, MxAnalysis *analysis, const MxActivity *activity,
			     const GArray *hotspots, GError **error)
{
	const MxColumn columns[] = {
		{ "e.totalcpu", "CPU sec.", MX_COLUMN_SECONDS, true, .total = activity->cpu },
		{ .key = "interpreted", .type = MX_COLUMN_SECONDS },
		{ .key = "module", .heading = "Module" },
		{ .key = "name" },
		{ .key = "text", .heading = "Function" },
	};
	const MxCatalog *catalog = analysis->profile->catalog;
	g_autofree const char **sets = mx_sets_of_objects(analysis, error);
	MxTable *table = mx_table_add_section(summary, "hotspots", MX_LAYOUT_LIST);
	guint count = MIN(hotspots->len, analysis->limit ?: DEFAULT_HOTSPOTS);

	mx_table_set_title(table, "Top hotspots, by the time in their own code");
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; sets && activity->samples >= MX_FEWEST_SAMPLES && i < count; i++) {
		const MxHotspot *hotspot = &g_array_index(hotspots, MxHotspot, i);
		bool is_java = mx_function(catalog, hotspot->function)->object == MX_OBJECT_JAVA;
		g_autofree char *name = mx_analysis_function_name(analysis, hotspot->function);
		g_autofree char *brief = abbreviate(analysis, hotspot->function, name);
		g_autofree char *remark = is_java ? remark_on(hotspot) : NULL;

		if (hotspot->function == MX_FUNCTION_JVM_SYSTEM)
			table->legend = "<JVM-System> is the JVM's own work. 'viewmode expert' "
					"shows what it was.";
		mx_table_add_row(table, NULL);
		mx_table_add_number(table, hotspot->cpu);
		mx_table_add_number(table, is_java ? hotspot->interpreted : MX_NO_NUMBER);
		mx_table_add_text(table, module_of(catalog, hotspot, sets));
		mx_table_add_text(table, name);
		mx_table_add_printf(table, "%s%s", brief, remark ?: "");
	}
	return sets;
}
