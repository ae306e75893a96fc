/* Threads over time: a picture for people, and its numbers for programs. */
#include "display/commands/timeline.h"

#include <string.h>
#include <unistd.h>

#include "common/base/units.h"
#include "display/query/query.h"
#include "display/shell/shell.h"
#include "display/shell/terminal.h"

#define DEFAULT_COLUMNS 80
#define DEFAULT_LANES 30
#define FEWEST_SLICES 10
#define SLICES_FOR_PROGRAMS 100
#define MAX_SLICES 100000
/* With fewer samples in a slice, the picture would show chance. */
#define GRAINS_IN_SLICE 5
#define FINEST_SLICE (100 * MX_MICROSECOND)

static size_t count_columns(const MxShell *shell)
{
	guint64 columns = shell->output_path ? 0 : mx_terminal_of(STDOUT_FILENO).columns;

	if (!columns && !g_ascii_string_to_unsigned(g_getenv("COLUMNS") ?: "", 10, 1, UINT16_MAX,
						    &columns, NULL))
		return DEFAULT_COLUMNS;
	return columns;
}

static size_t most_slices(const MxCall *call, const MxLanes *lanes)
{
	size_t margin = mx_picture_margin(call->analysis, lanes);

	return mx_shell_is_for_people(call->shell)
		       ? MAX(count_columns(call->shell), margin + FEWEST_SLICES) - margin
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

static uint32_t path_of(const MxThread *thread, const MxSample *sample, MxTree *paths,
			void *context, G_GNUC_UNUSED GError **error)
{
	const MxTimeline *timeline = context;
	int64_t slice = sample->time / timeline->width - timeline->first;

	return mx_tree_child(paths,
			     mx_tree_child(paths, 0, timeline->lanes->by_thread[thread->index]),
			     CLAMP(slice, 0, (int64_t)timeline->count - 1));
}

void mx_timeline_read(const MxTimeline *timeline, uint32_t lane, int64_t *times)
{
	const MxTally *tally = timeline->tally;
	unsigned event = mx_profile_cpu_event(timeline->analysis->profile);
	uint32_t node = lane ? timeline->nodes[lane] : 0, end = node + tally->nodes[node].size;

	memset(times, 0, timeline->count * sizeof(*times));
	for (; event < MX_MAX_EVENTS && (!lane || timeline->nodes[lane]) && node < end; node++)
		if (tally->nodes[node].depth == 2)
			times[tally->nodes[node].item] += mx_tally_own(tally, node)[event];
}

static bool add_numbers(MxTable *table, const MxTimeline *timeline, GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "name" },
		{ .key = "threads", .type = MX_COLUMN_INTEGER },
		{ .key = "expid", .type = MX_COLUMN_INTEGER },
		{ .key = "thrid", .type = MX_COLUMN_INTEGER },
		{ .key = "start", .type = MX_COLUMN_SECONDS },
		{ .key = "end", .type = MX_COLUMN_SECONDS },
		{ .key = "totalcpu", .type = MX_COLUMN_SECONDS },
		{ .key = "running", .type = MX_COLUMN_SECONDS },
		{ .key = "waiting", .type = MX_COLUMN_SECONDS },
		{ .key = "runnable", .type = MX_COLUMN_SECONDS },
	};
	g_autofree int64_t *times = g_new(int64_t, timeline->count);
	g_autofree MxStateTimes *states = g_new(MxStateTimes, timeline->count);

	mx_table_add_columns(table, columns,
			     G_N_ELEMENTS(columns) - (timeline->scan ? 0 : MX_WATCHED_STATES));
	for (guint i = 0; i < timeline->lanes->lanes->len; i++) {
		const MxLane *lane = &g_array_index(timeline->lanes->lanes, MxLane, i);

		mx_timeline_read(timeline, i, times);
		if (!mx_timeline_read_states(timeline, i, states, error))
			return false;
		for (size_t j = 0; j < timeline->count; j++) {
			int64_t start = (timeline->first + (int64_t)j) * timeline->width;

			if (i && !times[j] &&
			    !memcmp(states[j], (MxStateTimes){ 0 }, sizeof(*states)))
				continue;
			mx_table_add_row(table, NULL);
			mx_table_add_text(table, lane->name);
			mx_table_add_number(table, lane->threads);
			mx_table_add_number(table, lane->only
							   ? lane->only->process->experiment->number
							   : MX_NO_NUMBER);
			mx_table_add_number(table, lane->only ? lane->only->number : MX_NO_NUMBER);
			mx_table_add_number(table, start);
			mx_table_add_number(table, start + timeline->width);
			mx_table_add_number(table, times[j]);
			for (int state = 0; timeline->scan && state < MX_WATCHED_STATES; state++)
				mx_table_add_number(table, states[j][state]);
		}
	}
	return true;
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
				?: mx_shell_is_for_people(call->shell) ? DEFAULT_LANES
								       : UINT32_MAX;
	g_autoptr(MxActivity) activity = mx_activity_measure(analysis, error);
	g_autoptr(MxLanes) lanes = activity ? plan_lanes(analysis, activity, most, error) : NULL;
	g_auto(MxScan) scan = { 0 };
	MxTimeline timeline = { analysis, activity, .lanes = lanes,
				.scan = mx_scan_has_switches(analysis) ? &scan : NULL };

	if (!mx_scan_prepare(&scan, analysis, analysis->selection, lanes ? error : NULL) ||
	    !lanes || !plan_slices(&timeline, call, error))
		return NULL;

	g_autoptr(MxTally) tally = mx_query_paths(analysis, path_of, &timeline, error);
	g_autofree uint32_t *nodes = g_new0(uint32_t, lanes->lanes->len);

	if (!tally)
		return NULL;
	for (uint32_t node = 1; node < tally->count; node += tally->nodes[node].size)
		nodes[tally->nodes[node].item] = node;
	timeline.tally = tally;
	timeline.nodes = nodes;

	g_autoptr(MxTable) table = mx_table_new(call->command->name, MX_LAYOUT_LIST);
	bool filled = mx_shell_is_for_people(call->shell) ? mx_picture_draw(table, &timeline, error)
							  : add_numbers(table, &timeline, error);

	return filled ? g_steal_pointer(&table) : NULL;
}

const MxCommand mx_command_timeline = {
	.name = "timeline",
	.usage = "[SLICE]",
	.help = "Show when each thread was running",
	.optional = 1,
	.generation = 2,
	.report = report_timeline,
};
