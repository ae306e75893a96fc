/* For how long how many CPUs were in use. */
#include "display/table/format.h"
#include "display/table/summary/sections.h"

#define BAR_WIDTH 40
/* More CPUs than this share rows. */
#define MAX_RANGES 8

typedef enum {
	IDLE,
	POOR,
	OK,
	IDEAL,
} Rating;

static Rating rate(double in_use, int32_t usable)
{
	if (in_use < 0.5)
		return IDLE;
	if (2 * in_use <= usable)
		return POOR;
	return 100 * in_use <= 85.0 * usable ? OK : IDEAL;
}

const char *mx_rate_cpus(double in_use, int32_t usable)
{
	static const char *const names[] = { "idle", "poor", "ok", "ideal" };

	return names[rate(in_use, usable)];
}

bool mx_has_enough_slices(const MxActivity *activity)
{
	return (activity->elapsed - activity->paused) / activity->slice >= MX_FEWEST_SLICES;
}

/* A row has one rating. */
static int32_t end_of_range(int32_t low, int32_t usable)
{
	int32_t step = (usable + MAX_RANGES - 1) / MAX_RANGES, high = low;

	while (high % step && high < usable && rate(high + 1, usable) == rate(low, usable))
		high++;
	return high;
}

static void add_range(MxTable *table, const MxActivity *activity, const int64_t *times, int32_t low,
		      int32_t high)
{
	int64_t time = 0, whole = activity->elapsed - activity->paused;

	for (int32_t cpus = low; cpus <= high; cpus++)
		time += times[cpus];

	g_autofree char *bar = g_strnfill(((__int128)time * BAR_WIDTH + whole / 2) / whole, '#');

	mx_table_add_row(table, NULL);
	if (low < high)
		mx_table_add_printf(table, "%d-%d", low, high);
	else
		mx_table_add_printf(table, "%d", low);
	mx_table_add_number(table, low);
	mx_table_add_number(table, high);
	mx_table_add_text(table, mx_rate_cpus(low, activity->usable_cpus));
	mx_table_add_number(table, time);
	mx_table_add_text(table, bar);
}

void mx_summary_add_histogram(MxTable *summary, const MxActivity *activity)
{
	int64_t whole = activity->elapsed - activity->paused;
	const MxColumn columns[] = {
		{ .key = "name", .heading = "CPUs" },
		{ .key = "fewest", .type = MX_COLUMN_INTEGER },
		{ .key = "most", .type = MX_COLUMN_INTEGER },
		{ .key = "rating", .heading = "Rating" },
		{ "elapsed", "Elapsed sec.", MX_COLUMN_SECONDS, true, .total = whole },
		{ .key = "bar", .heading = "Histogram" },
	};
	MxTable *table = mx_table_add_section(summary, "histogram", MX_LAYOUT_LIST);
	g_autofree int64_t *times = g_new0(int64_t, activity->usable_cpus + 1);

	mx_table_set_title(table, "CPUs in use, averaged over slices of %s s",
			   mx_format_exact(MX_COLUMN_SECONDS, activity->slice).text);
	table->legend = "A thread that waits, even if only for a free CPU, uses none.";
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	if (!mx_has_enough_slices(activity))
		return;
	for (guint i = 0; i < activity->slices->len; i++) {
		const MxBusySlice *slice = &g_array_index(activity->slices, MxBusySlice, i);

		times[mx_activity_cpus(activity, slice)] += slice->length;
	}
	for (int32_t low = 0, high; low <= activity->usable_cpus; low = high + 1) {
		high = end_of_range(low, activity->usable_cpus);
		add_range(table, activity, times, low, high);
	}
}
