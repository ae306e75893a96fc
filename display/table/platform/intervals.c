/* The time between marks, each with its likely limit. */
#include "display/table/platform/report.h"

#define MOST_DETAILS 100

/* What people see of an interval; all are headlines. Those with a heading are in its row. */
static const struct {
	const char *name, *heading;
} digest[] = {
	{ "cpu.busy", "CPU" },
	{ "cpu.busiest", NULL },
	{ "cpu.kernel", "Kernel" },
	{ "memory.used", "Memory" },
	{ "memory.faults", NULL },
	{ "disk.busy", "Disk" },
	{ "disk.read", NULL },
	{ "disk.write", NULL },
	{ "network.received", "Net in" },
	{ "network.sent", "Net out" },
	{ "network.loopback", "Loopback" },
};

GPtrArray *mx_platform_digest(const MxUsage *usage)
{
	GPtrArray *curves = g_ptr_array_new();

	for (size_t i = 0; i < G_N_ELEMENTS(digest); i++)
		g_ptr_array_add(curves, (void *)mx_usage_find(usage, digest[i].name, NULL));
	return curves;
}

static const char *heading_of(const MxCurve *curve)
{
	for (size_t i = 0; i < G_N_ELEMENTS(digest); i++)
		if (g_str_equal(digest[i].name, curve->name))
			return digest[i].heading;
	return NULL;
}

static void add_columns(MxTable *table, const MxUsageSummary *summary)
{
	static const MxColumn columns[] = {
		{ "mark", .type = MX_COLUMN_INTEGER },
		{ "start", "Start", .type = MX_COLUMN_SECONDS },
		{ "end", "End", .type = MX_COLUMN_SECONDS },
	};

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (size_t i = 0; i < summary->count; i++) {
		const MxCurve *curve = summary->curves->pdata[i];
		g_autofree char *peak = g_strconcat(curve->name, ".peak", NULL);
		const MxColumn pair[] = {
			{ curve->name, heading_of(curve), MX_COLUMN_REAL,
			  .dimension = curve->dimension },
			{ peak, .type = MX_COLUMN_REAL },
		};

		mx_table_add_columns(table, pair, G_N_ELEMENTS(pair));
	}
	mx_platform_add_verdict_columns(table, false);
	mx_table_add_columns(table, &(MxColumn){ "name", .heading = "Mark" }, 1);
}

static const char *name_of(const MxInterval *interval)
{
	return interval->name ?: "<Start>";
}

static void add_interval(MxTable *table, const MxUsageSummary *summary, const MxInterval *interval)
{
	mx_platform_start_row(table, summary->machine.usage, MX_IN_NOTHING);
	mx_table_add_number(table, interval->mark);
	mx_table_add_number(table, interval->start);
	mx_table_add_number(table, interval->end);
	for (size_t i = 0; i < summary->count; i++) {
		mx_table_add_real(table, mx_curve_stats_mean(&interval->stats[i]));
		mx_table_add_real(table, mx_curve_stats_peak(&interval->stats[i]));
	}
	mx_platform_add_verdict(table, mx_limit_verdict(&interval->limits));
	mx_table_add_text(table, name_of(interval));
}

void mx_platform_list_intervals(const MxPlatformReport *report, MxTable *table,
				const GPtrArray *summaries)
{
	add_columns(table, summaries->pdata[0]);
	mx_table_set_title(table, "Means by marked interval");
	for (guint i = 0; i < summaries->len; i++) {
		const MxUsageSummary *summary = summaries->pdata[i];

		for (guint j = 0; j < summary->intervals->len; j++)
			if (mx_table_has_room(table, report->analysis->limit))
				add_interval(table, summary,
					     &g_array_index(summary->intervals, MxInterval, j));
	}
}

/* Adds a section with the resources of @interval, whose windows in @machine are at or after *@next.
 */
static bool add_detail(const MxPlatformReport *report, MxTable *last,
		       const MxMachineSelection *machine, const MxInterval *interval, guint *next,
		       GError **error)
{
	g_autoptr(GArray) windows = g_array_new(FALSE, FALSE, sizeof(MxWindow));
	g_autoptr(GArray) machines = g_array_new(FALSE, FALSE, sizeof(MxMachineSelection));
	MxPlatformReport part = *report;

	for (guint i = *next; i < machine->windows->len; i++) {
		MxWindow window = g_array_index(machine->windows, MxWindow, i);

		if (window.first >= interval->end)
			break;
		*next = i;
		window.first = MAX(window.first, interval->start);
		window.last = MIN(window.last, interval->end - 1);
		if (window.first <= window.last)
			g_array_append_val(windows, window);
	}
	part.machines =
		g_array_append_vals(machines, &(MxMachineSelection){ machine->usage, windows }, 1);
	part.choice = (MxCurveChoice){ .only_digest = true };

	g_autoptr(GPtrArray) summaries = mx_platform_measure(&part, false, error);
	g_autofree char *verdict =
		mx_platform_describe_verdict(mx_limit_verdict(&interval->limits));

	if (!summaries)
		return false;

	MxTable *table = mx_platform_start_list(report, last, "interval");

	mx_table_set_title(table, "Interval %s", name_of(interval));
	mx_table_add_preamble(table, "Likely limit: %s", verdict);
	mx_platform_list_resources(report, table, summaries);
	return true;
}

MxTable *mx_platform_intervals(const MxPlatformReport *report, GError **error)
{
	g_autoptr(GPtrArray) summaries = mx_platform_measure(report, true, error);

	if (!summaries)
		return NULL;

	g_autoptr(MxTable) table = mx_platform_start_list(report, NULL, NULL);
	MxTable *last = table;

	mx_platform_list_intervals(report, table, summaries);

	guint left = report->for_people ? MIN(table->rows->len, MOST_DETAILS) : 0;

	for (guint i = 0; i < summaries->len; i++) {
		const MxUsageSummary *summary = summaries->pdata[i];

		for (guint j = 0, next = 0; left && j < summary->intervals->len; j++, left--) {
			if (!add_detail(report, last, &summary->machine,
					&g_array_index(summary->intervals, MxInterval, j), &next,
					error))
				return NULL;
			last = last->next;
		}
	}
	if (report->for_people && table->rows->len > MOST_DETAILS)
		last->legend =
			"mark_select or time_select leads to the details of later intervals.";
	return g_steal_pointer(&table);
}
