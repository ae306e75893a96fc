/* The curves themselves, with a row for each reading or each window of a given length. */
#include <fnmatch.h>
#include <string.h>

#include "common/base/text.h"
#include "display/model/suggest.h"
#include "display/table/platform/report.h"

#define MAX_CELLS (1 << 26)

typedef struct {
	const MxPlatformReport *report;
	MxTable *table;
	const MxUsage *usage;
	const GPtrArray *columns; /* MxCurve, of any machine */
	int *indexes;             /* of each among the scanned curves, or -1 */
	MxCurveStats *stats;
	int64_t width;      /* of a row, or 0 for the recording's own */
	int64_t start, end; /* of the row that is being gathered */
	bool is_too_large;
} SeriesListing;

static void flush(SeriesListing *self)
{
	self->is_too_large |= self->table->cells->len > MAX_CELLS;
	if (self->start < self->end && !self->is_too_large &&
	    mx_table_has_room(self->table, self->report->analysis->limit)) {
		mx_platform_start_row(self->table, self->usage, MX_IN_NOTHING);
		mx_table_add_number(self->table, self->start);
		mx_table_add_number(self->table, self->end);
		for (guint i = 0; i < self->columns->len; i++)
			mx_table_add_real(self->table, mx_curve_stats_mean(&self->stats[i]));
	}
	for (guint i = 0; i < self->columns->len; i++)
		self->stats[i] = (MxCurveStats){ 0 };
	self->start = self->end;
}

static void visit(const MxUsageStep *step, void *context)
{
	SeriesListing *self = context;
	int64_t width = self->width;

	for (int64_t time = step->start;
	     time < step->end && !self->is_too_large &&
	     mx_table_has_room(self->table, self->report->analysis->limit);
	     time = self->end) {
		if (!width || time / width != self->start / width)
			flush(self);
		if (self->start == self->end)
			self->start = time;
		self->end = width ? time + MIN(step->end - time, width - time % width) : step->end;
		for (guint i = 0; i < self->columns->len; i++)
			if (self->indexes[i] >= 0)
				mx_curve_stats_add(&self->stats[i], step, self->indexes[i],
						   (double)(self->end - time) /
							   (double)(step->end - step->start));
	}
}

static bool has_too_many_steps(const SeriesListing *self, const GArray *windows)
{
	double rows = 0;

	for (guint i = 0; self->width && i < windows->len; i++)
		rows += (double)(g_array_index(windows, MxWindow, i).last -
				 g_array_index(windows, MxWindow, i).first) /
			(double)self->width;
	return !self->report->analysis->limit && rows * self->columns->len > MAX_CELLS;
}

static bool add_machine(SeriesListing *self, const MxMachineSelection *machine, GError **error)
{
	g_autoptr(GPtrArray) curves = g_ptr_array_new();

	self->usage = machine->usage;
	self->start = self->end = 0;
	self->is_too_large = has_too_many_steps(self, machine->windows);
	for (guint i = 0; i < self->columns->len; i++) {
		const MxCurve *column = self->columns->pdata[i];
		const MxCurve *own = mx_usage_find(machine->usage, column->name, column->device);

		self->indexes[i] = own ? (int)curves->len : -1;
		if (own)
			g_ptr_array_add(curves, (void *)own);
	}
	if (!self->is_too_large &&
	    !mx_usage_scan(machine->usage, curves, machine->windows, visit, self, error))
		return false;
	flush(self);
	return !self->is_too_large ||
	       mx_fail(error, MX_ERROR_USAGE,
		       "that is more than %d values; name fewer series, a longer step or less time",
		       MAX_CELLS);
}

/* A pattern without a colon means the machine's. */
static GPtrArray *match_curves(const MxUsage *usage, const char *pattern)
{
	g_auto(GStrv) parts = g_strsplit(pattern, ":", 2);
	g_autofree char *name = g_ascii_strdown(parts[0] ?: "", -1);
	bool of_devices = parts[0] && parts[1];
	GPtrArray *found = g_ptr_array_new();

	for (guint i = 0; i < usage->curves->len; i++) {
		MxCurve *curve = usage->curves->pdata[i];

		if (!curve->device == !of_devices && !fnmatch(name, curve->name, 0) &&
		    (!of_devices || !fnmatch(parts[1], curve->device, 0)))
			g_ptr_array_add(found, curve);
	}
	return found;
}

static void refuse_pattern(const MxPlatformReport *report, const char *pattern, const char *where,
			   GError **error)
{
	const MxUsage *usage = g_array_index(report->machines, MxMachineSelection, 0).usage;
	g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
	MxSuggestions suggestions = { .word = pattern };

	for (guint i = 0; i < usage->curves->len; i++) {
		g_ptr_array_add(keys, mx_curve_key(usage->curves->pdata[i]));
		mx_suggestions_offer(&suggestions, keys->pdata[i]);
	}
	*report->fault = where;
	mx_fail(error, MX_ERROR_USAGE,
		"no series is called '%.80s'; 'platform resources' in csv has the names, and "
		"'platform topology' the devices",
		pattern);
	mx_suggestions_append(&suggestions, error);
}

static GPtrArray *choose_columns(const MxPlatformReport *report, const char *list, GError **error)
{
	g_auto(GStrv) patterns = g_strsplit(*list ? list : ",", ",", -1);
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) all = g_ptr_array_new();

	for (char **pattern = patterns; *pattern; list += strlen(*pattern++) + 1) {
		bool any = false;

		for (guint i = 0; i < report->machines->len; i++) {
			g_autoptr(GPtrArray) found = match_curves(
				g_array_index(report->machines, MxMachineSelection, i).usage,
				*pattern);

			mx_platform_unite(all, seen, found);
			any |= found->len;
		}
		if (!any) {
			refuse_pattern(report, *pattern, list, error);
			return NULL;
		}
	}
	return g_steal_pointer(&all);
}

static void add_columns(MxTable *table, const GPtrArray *curves)
{
	static const MxColumn times[] = {
		{ "start", "Start", .type = MX_COLUMN_SECONDS },
		{ "end", "End", .type = MX_COLUMN_SECONDS },
	};

	mx_table_add_columns(table, times, G_N_ELEMENTS(times));
	for (guint i = 0; i < curves->len; i++) {
		const MxCurve *curve = curves->pdata[i];
		g_autofree char *key = mx_curve_key(curve);
		g_autofree char *heading = mx_text_printable(key);
		MxColumn column = { key, heading, MX_COLUMN_REAL, .dimension = curve->dimension };

		mx_table_add_columns(table, &column, 1);
	}
}

MxTable *mx_platform_series(const MxPlatformReport *report, GError **error)
{
	SeriesListing self = { .report = report, .width = report->step };
	const char *usual = "cpu.busy,memory.used,disk.busy,disk.throughput,network.throughput,"
			    "network.loopback";
	const char *fallback = report->for_people ? usual : "*";
	g_autoptr(GPtrArray) columns = choose_columns(report, report->names ?: fallback, error);

	if (!columns)
		return NULL;

	g_autoptr(MxTable) table = self.table = mx_platform_start_list(report, NULL, NULL);
	g_autofree int *indexes = g_new(int, columns->len);
	g_autofree MxCurveStats *stats = g_new0(MxCurveStats, columns->len);

	self.columns = columns;
	self.indexes = indexes;
	self.stats = stats;
	add_columns(table, columns);
	for (guint i = 0; i < report->machines->len; i++)
		if (!add_machine(&self, &g_array_index(report->machines, MxMachineSelection, i),
				 error))
			return NULL;
	return g_steal_pointer(&table);
}
