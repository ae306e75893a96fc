/* Threads over time: a picture for people, and its numbers for programs. */
#include <unistd.h>

#include "common/base/units.h"
#include "display/commands/command.h"
#include "display/table/terminal.h"
#include "display/table/timeline.h"

#define DEFAULT_COLUMNS 80
#define DEFAULT_LANES 30
#define FEWEST_SLICES 10
#define SLICES_FOR_PROGRAMS 100
#define MAX_SLICES 100000
/* With fewer samples in a slice, the picture would show chance. */
#define GRAINS_IN_SLICE 5
#define FINEST_SLICE (100 * MX_MICROSECOND)

static size_t count_columns(const MxFrontend *frontend)
{
	guint64 columns = frontend->output_path ? 0 : mx_terminal_of(STDOUT_FILENO).columns;

	if (!columns && !g_ascii_string_to_unsigned(g_getenv("COLUMNS") ?: "", 10, 1, UINT16_MAX,
						    &columns, NULL))
		return DEFAULT_COLUMNS;
	return columns;
}

static size_t most_slices(const MxCall *call, const MxLanes *lanes)
{
	size_t margin = mx_timeline_margin(call->analysis, lanes);

	return mx_frontend_is_for_people(call->frontend)
		       ? MAX(count_columns(call->frontend), margin + FEWEST_SLICES) - margin
		       : SLICES_FOR_PROGRAMS;
}

static bool plan_slices(MxTimeline *timeline, MxCall *call, GError **error)
{
	static const int steps[] = { 10, 15, 20, 25, 30, 40, 50, 60, 80, 0 };
	const GArray *busy = timeline->activity->slices;
	const char *text = call->arguments[0];
	int64_t first = busy->len ? INT64_MAX : 0, last = 0;
	int64_t most = (int64_t)most_slices(call, timeline->lanes);

	for (guint i = 0; i < busy->len; i++) {
		first = MIN(first, g_array_index(busy, MxBusySlice, i).start);
		last = MAX(last, MAX(first, g_array_index(busy, MxBusySlice, i).end - 1));
	}
	timeline->width = mx_round_duration(
		timeline->scan ? FINEST_SLICE : GRAINS_IN_SLICE * timeline->activity->grain, steps);
	while (last / timeline->width - first / timeline->width >= most)
		timeline->width = mx_round_duration(timeline->width + 1, steps);
	if (text && (!mx_parse_quantity(text, mx_time_units, &timeline->width) || !timeline->width))
		return mx_fail(error, MX_ERROR_USAGE, "expected a duration such as 250ms");
	timeline->first = first / timeline->width;
	timeline->count = last / timeline->width - timeline->first + 1;
	return timeline->count <= MAX_SLICES ||
	       mx_fail(error, MX_ERROR_USAGE, "that is more than %d slices", MAX_SLICES);
}

static void note_thread(const MxThread *thread, G_GNUC_UNUSED const MxStateSpan *span, void *shown)
{
	((bool *)shown)[thread->index] = true;
}

static MxLanes *plan_lanes(MxAnalysis *analysis, const MxActivity *activity, uint32_t most,
			   GError **error)
{
	guint count = analysis->profile->threads->len;
	g_autofree bool *shown = g_new(bool, count + 1);

	for (guint i = 0; i < count; i++)
		shown[i] = activity->cpu_by_thread[i];
	return mx_states_scan(analysis, analysis->selection, note_thread, shown, error)
		       ? mx_lanes_plan(analysis, activity, shown, most, error)
		       : NULL;
}

static MxTable *report_timeline(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	uint32_t most = analysis->limit
				?: mx_frontend_is_for_people(call->frontend) ? DEFAULT_LANES
									     : UINT32_MAX;
	g_autoptr(MxActivity) activity = mx_activity_measure(analysis, error);
	g_autoptr(MxLanes) lanes = activity ? plan_lanes(analysis, activity, most, error) : NULL;
	g_auto(MxScan) scan = { 0 };
	g_auto(MxTimeline) timeline = { analysis, activity, .lanes = lanes,
					.scan = mx_scan_has_switches(analysis) ? &scan : NULL };

	if (!mx_scan_prepare(&scan, analysis, analysis->selection, lanes ? error : NULL) ||
	    !lanes || !plan_slices(&timeline, call, error) ||
	    !mx_timeline_measure(&timeline, error))
		return NULL;

	g_autoptr(MxTable) table = mx_table_new(MX_LAYOUT_LIST);
	bool filled = mx_frontend_is_for_people(call->frontend)
			      ? mx_timeline_draw(table, &timeline, error)
			      : mx_timeline_list(table, &timeline, error);

	return filled ? g_steal_pointer(&table) : NULL;
}

const MxCommand mx_command_timeline = {
	.section = "Threads, time and other groups",
	.name = "timeline",
	.usage = "[SLICE]",
	.help = "Show when each thread was running",
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_timeline,
};
