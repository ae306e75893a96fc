#include "display/table/timeline.h"

#include <string.h>

#include "common/base/text.h"
#include "display/table/format.h"

#define NAME_WIDTH 24
#define TICK_SPACING 10

typedef struct {
	const char *idle;
	const char *levels[11]; /* end in NULL */
	const char *legend;
	const char *runnable, *legend_of_states;
} Palette;

static const Palette blocks = {
	"·",
	{ "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" },
	"· idle   ▁▂▃▄▅▆▇ partly busy   █ busy on as many CPUs as the row has",
	"░",
	"· waiting   ░ more waiting for a CPU than running   ▁▂▃▄▅▆▇█ running",
};

static const Palette digits = {
	".",
	{ "1", "2", "3", "4", "5", "6", "7", "8", "9", "#" },
	". idle   1-9 tenths busy   # busy on as many CPUs as the row has",
	"r",
	". waiting   r more waiting for a CPU than running   1-9 # tenths running",
};

static int digits_of(uint32_t number)
{
	return (int)strlen(mx_format_exact(MX_COLUMN_INTEGER, number).text);
}

static char *name_lane(const MxProfile *profile, const MxLane *lane)
{
	g_autofree char *name = mx_text_printable(lane->only ? lane->only->name : lane->name);
	g_autoptr(GString) label = g_string_new(NULL);
	g_autoptr(GString) count = g_string_new(NULL);

	if (lane->only && profile->experiments->len > 1)
		g_string_printf(label, "%u:", lane->only->process->experiment->number);
	if (lane->only)
		g_string_append_printf(label, "%-*u ",
				       digits_of(lane->only->process->experiment->thread_count),
				       lane->only->number);
	else if (lane->kind != MX_LANE_TOTAL)
		g_string_printf(count, " (%u%s)", lane->threads,
				lane->kind == MX_LANE_REST_OF_POOL ? " more" : "");

	/* A long name loses its middle, since threads differ at the start or at the end. */
	size_t room = NAME_WIDTH - label->len - count->len;
	glong length = MIN(g_utf8_strlen(name, -1), (glong)room);
	g_autofree char *shown = g_strdup(name);

	while (mx_text_width(shown) > room) {
		g_autofree char *head = g_utf8_substring(name, 0, --length * 2 / 3);
		const char *tail =
			g_utf8_offset_to_pointer(name + strlen(name), length * 2 / 3 - length);

		g_free(shown);
		shown = g_strconcat(head, "~", tail, NULL);
	}
	return g_strconcat(label->str, shown, count->str, NULL);
}

static const char *const headings[] = { "Thread", "CPU sec.", "CPUs" };

size_t mx_timeline_margin(const MxAnalysis *analysis, const MxLanes *lanes)
{
	const MxLane *first = (MxLane *)lanes->lanes->data;
	size_t names = strlen(headings[0]);
	size_t times = strlen(mx_format_rounded(MX_COLUMN_SECONDS, first->cpu).text);

	for (const MxLane *lane = first; lane < first + lanes->lanes->len; lane++) {
		g_autofree char *name = name_lane(analysis->profile, lane);

		names = MAX(names, mx_text_width(name));
	}
	return names + MAX(times, strlen(headings[1])) + strlen(headings[2]) +
	       G_N_ELEMENTS(headings);
}

static char *draw_axis(const MxTimeline *timeline)
{
	GString *axis = g_string_new(NULL);

	while (axis->len < timeline->count) {
		int64_t slice = timeline->first + (int64_t)axis->len;
		MxNumeral time = mx_format_exact(MX_COLUMN_SECONDS, slice * timeline->width);
		bool fits = axis->len + strlen(time.text) + strlen("|s") <= timeline->count;

		if (!axis->len || (fits && slice % TICK_SPACING == 0))
			g_string_append_printf(axis, "|%ss", time.text);
		if (axis->len < timeline->count)
			g_string_append_c(axis, ' ');
	}
	return g_string_free(axis, FALSE);
}

/* Whether some of each slice is selected and was recorded. */
static bool *find_coverage(const MxTimeline *timeline)
{
	const GArray *busy = timeline->activity->slices;
	bool *covered = g_new0(bool, timeline->count);

	for (guint i = 0; i < busy->len; i++) {
		const MxBusySlice *slice = &g_array_index(busy, MxBusySlice, i);

		for (int64_t at = slice->start / timeline->width; at * timeline->width < slice->end;
		     at++)
			covered[at - timeline->first] = true;
	}
	return covered;
}

/* Its peak, which sampling can push a little past what it really had. */
static int64_t count_cpus(const MxTimeline *timeline, const MxLane *lane, const int64_t *times)
{
	int64_t peak = 0;
	int64_t most =
		(int64_t)timeline->activity->usable_cpus * timeline->activity->experiments->len;

	for (size_t i = 0; i < timeline->count; i++)
		peak = MAX(peak, times[i]);

	int64_t cpus = peak / timeline->width + (peak % timeline->width > timeline->width / 4);

	return MAX(MIN(cpus, MIN(most, lane->threads)), 1);
}

static char *draw_lane(const MxTimeline *timeline, const MxLane *lane, const int64_t *times,
		       MxStateTimes *states, const bool *covered, const Palette *palette)
{
	GString *picture = g_string_new(NULL);
	guint levels = g_strv_length((char **)palette->levels);
	double full = (double)count_cpus(timeline, lane, times) * (double)timeline->width;

	for (size_t i = 0; i < timeline->count; i++) {
		int64_t start = (timeline->first + (int64_t)i) * timeline->width;
		bool alive = lane->start - start < timeline->width && start < lane->end;
		double level = (double)times[i] / full * levels + 0.5;

		if (states[i][MX_THREAD_RUNNABLE] > MAX(times[i], timeline->width / 4))
			g_string_append(picture, palette->runnable);
		else if (times[i])
			g_string_append(picture,
					palette->levels[(guint)CLAMP(level, 1, levels) - 1]);
		else
			g_string_append(picture, alive && covered[i] ? palette->idle : " ");
	}
	return g_string_free(picture, FALSE);
}

/* Context switches tell exactly what samples only estimate. */
static void prefer_states(const MxTimeline *timeline, const MxLane *lane, int64_t *times,
			  MxStateTimes *states)
{
	for (guint i = 0; i < lane->members->len; i++)
		if (!mx_scan_switches(timeline->analysis, lane->members->pdata[i]))
			return;
	for (size_t i = 0; i < timeline->count; i++)
		times[i] = states[i][MX_THREAD_RUNNING];
}

bool mx_timeline_draw(MxTable *table, const MxTimeline *timeline, GError **error)
{
	const Palette *palette = g_get_charset(NULL) ? &blocks : &digits;
	g_autofree char *axis = draw_axis(timeline);
	g_autofree bool *covered = find_coverage(timeline);
	g_autofree int64_t *times = g_new(int64_t, timeline->count);
	g_autofree MxStateTimes *states = g_new(MxStateTimes, timeline->count);
	const MxColumn columns[] = {
		{ .key = "name", .heading = headings[0] },
		{ .key = "totalcpu", .heading = headings[1], .type = MX_COLUMN_SECONDS },
		{ .key = "cpus", .heading = headings[2], .type = MX_COLUMN_INTEGER },
		{ .key = "picture", .heading = axis },
	};

	mx_table_set_title(table, "Threads over time, in slices of %s s",
			   mx_format_exact(MX_COLUMN_SECONDS, timeline->width).text);
	table->legend = timeline->scan ? palette->legend_of_states : palette->legend;
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < timeline->lanes->lanes->len; i++) {
		const MxLane *lane = &g_array_index(timeline->lanes->lanes, MxLane, i);
		g_autofree char *name = name_lane(timeline->analysis->profile, lane);

		mx_timeline_read(timeline, i, times);
		if (!mx_timeline_read_states(timeline, i, states, error))
			return false;
		prefer_states(timeline, lane, times, states);

		g_autofree char *picture =
			draw_lane(timeline, lane, times, states, covered, palette);

		mx_table_add_row(table, NULL);
		mx_table_add_text(table, name);
		mx_table_add_number(table, lane->cpu);
		mx_table_add_number(table, count_cpus(timeline, lane, times));
		mx_table_add_text(table, picture);
	}
	return true;
}

bool mx_timeline_list(MxTable *table, const MxTimeline *timeline, GError **error)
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
