#include "display/table/export/firefox-markers.h"

#include "common/base/units.h"
#include "display/table/export/firefox-tables.h"
#include "display/table/export/metadata.h"

enum {
	PHASE_INSTANT,
	PHASE_INTERVAL
};

json_t *mx_firefox_markers_new(void)
{
	return mx_firefox_table_new("name startTime endTime phase category data");
}

/* The items of a process count its pauses and then its marks, which are pauses of no length. */
static MxGcPauseRecord find_item(const MxProcess *process, guint item)
{
	if (item < process->gc_pauses->len)
		return g_array_index(process->gc_pauses, MxGcPauseRecord, item);

	MxMarkRecord mark = g_array_index(process->experiment->marks, MxMarkRecord,
					  item - process->gc_pauses->len);

	return (MxGcPauseRecord){ .time = mark.time, .name = mark.name };
}

static json_t *describe_marker(MxGcPauseRecord pause, json_t *strings)
{
	double start = (double)pause.time / MX_MILLISECOND;

	return json_pack("{s:I, s:f, s:f, s:i, s:i, s:n}", "name",
			 mx_firefox_string(strings, pause.name), "startTime", start, "endTime",
			 start + (double)pause.duration / MX_MILLISECOND, "phase",
			 pause.duration ? PHASE_INTERVAL : PHASE_INSTANT, "category",
			 pause.duration ? MX_CATEGORY_RUNTIME : MX_CATEGORY_OTHER, "data");
}

static void release(void *table)
{
	json_decref(table);
}

GPtrArray *mx_firefox_markers(MxAnalysis *analysis, json_t *strings, GError **error)
{
	const GPtrArray *processes = analysis->profile->processes;
	g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(MxMoment));

	for (guint i = 0; i < processes->len; i++) {
		const MxProcess *process = processes->pdata[i];
		const MxExperiment *experiment = process->experiment;
		guint marks = process == experiment->founder ? experiment->marks->len : 0;

		for (guint j = 0; j < process->gc_pauses->len + marks; j++)
			g_array_append_vals(
				moments, &(MxMoment){ find_item(process, j).time, process, j }, 1);
	}
	if (!mx_query_moments(analysis, moments, error))
		return NULL;

	GPtrArray *tables = g_ptr_array_new_with_free_func(release);

	g_ptr_array_set_size(tables, (int)processes->len);
	for (guint i = 0; i < moments->len; i++) {
		MxMoment moment = g_array_index(moments, MxMoment, i);
		void **table = &tables->pdata[moment.process->index];

		*table = *table ?: mx_firefox_markers_new();
		mx_firefox_add_row(
			*table, describe_marker(find_item(moment.process, moment.item), strings));
	}
	return tables;
}
