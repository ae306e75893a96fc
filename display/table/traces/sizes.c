/* The sizes of allocations and of I/O, and the heap's peak. */
#include <inttypes.h>

#include "display/analysis/trace/sizes.h"
#include "display/table/traces/captions.h"
#include "display/table/traces/traces.h"

#define CAPTION_WIDTH 34
#define RULE "-------------------------------------------------------"
#define NONE MX_TRACE_EVENTS

/* One kind of call. What is NULL or NONE does not apply to it. */
typedef struct {
	const char *name; /* for programs */
	const char *title;
	MxTraceEvent count, bytes, time;
	const char *range_heading, *count_heading;
	const char *longest, *least, *most, *total;
} CallKind;

static const CallKind heap_kinds[] = {
	{ "allocations", "Memory Allocations Statistics", MX_TRACE_ALLOC_COUNT,
	  MX_TRACE_ALLOC_BYTES, NONE, "Allocation Size Range", "Allocations", NULL,
	  "Smallest allocation bytes", "Largest allocation bytes", "Total allocations" },
	{ "leaks", "Memory Leaks Statistics", MX_TRACE_LEAK_COUNT, MX_TRACE_LEAK_BYTES, NONE,
	  "Leak Size Range", "Leaks", NULL, "Smallest leaked bytes", "Largest leaked bytes",
	  "Total leaked" },
};

static const CallKind io_kinds[] = {
	{ "write", "Write Statistics", MX_TRACE_WRITE_COUNT, MX_TRACE_WRITE_BYTES,
	  MX_TRACE_WRITE_TIME, "I/O Size Range", "Write Calls", "Longest write",
	  "Smallest write bytes", "Largest write bytes", "Total calls" },
	{ "read", "Read Statistics", MX_TRACE_READ_COUNT, MX_TRACE_READ_BYTES, MX_TRACE_READ_TIME,
	  "I/O Size Range", "Read Calls", "Longest time", "Smallest read bytes",
	  "Largest read bytes", "Total calls" },
	{ "other", "Other I/O Statistics", MX_TRACE_OTHER_COUNT, NONE, MX_TRACE_OTHER_TIME,
	  .total = "Total calls" },
	{ "error", "I/O Error Statistics", MX_TRACE_ERROR_COUNT, NONE, MX_TRACE_ERROR_TIME,
	  .total = "Total calls" },
};

/* The heap has all but the last two. */
static const MxColumn kind_columns[] = {
	{ .key = "name", .heading = "Name" },
	{ .key = "count", .heading = "Count", .type = MX_COLUMN_INTEGER },
	{ .key = "bytes", .heading = "Bytes", .type = MX_COLUMN_INTEGER },
	{ .key = "smallest", .heading = "Smallest", .type = MX_COLUMN_INTEGER },
	{ .key = "largest", .heading = "Largest", .type = MX_COLUMN_INTEGER },
	{ .key = "time", .heading = "Time", .type = MX_COLUMN_SECONDS },
	{ .key = "longest", .heading = "Longest", .type = MX_COLUMN_SECONDS },
};

static const MxColumn range_columns[] = {
	{ .key = "name", .heading = "Name" },
	{ .key = "range", .heading = "Size Range" },
	{ .key = "count", .heading = "Count", .type = MX_COLUMN_INTEGER },
};

static const MxColumn peak_columns[] = {
	{ .key = "name", .heading = "Process" },
	{ .key = "bytes", .heading = "Bytes", .type = MX_COLUMN_INTEGER },
	{ .key = "experiment", .heading = "Experiment", .type = MX_COLUMN_INTEGER },
	{ .key = "pid", .heading = "PID", .type = MX_COLUMN_INTEGER },
	{ .key = "time", .heading = "Time", .type = MX_COLUMN_SECONDS },
};

static void say_number(GString *captions, const char *caption, int64_t number)
{
	if (number != MX_NO_NUMBER)
		mx_captions_add(captions, "%-*s%" PRId64, CAPTION_WIDTH, caption, number);
}

static void say_seconds(GString *captions, const char *caption, int64_t ns)
{
	g_autofree char *seconds = ns == MX_NO_NUMBER ? NULL : mx_captions_seconds(ns);

	if (seconds)
		mx_captions_add(captions, "%-*s%s (secs.)", CAPTION_WIDTH, caption, seconds);
}

/* People see these rows in the captions of their kind. */
static void add_ranges(MxTable *ranges, GString *captions, const CallKind *kind,
		       const MxSizes *sizes, int64_t count)
{
	for (int i = 0; i <= MX_SIZE_CLASSES; i++) {
		/* An experiment that was cut short may have calls without their sizes. */
		const char *label = i < MX_SIZE_CLASSES ? mx_size_classes[i].label : "unknown";
		int64_t calls =
			i < MX_SIZE_CLASSES ? sizes->classes[i].count : count - sizes->all.count;
		g_autofree char *caption = g_strconcat("  ", label, NULL);

		if (calls <= 0)
			continue;
		mx_table_add_row(ranges, NULL);
		mx_table_add_text(ranges, kind->name);
		mx_table_add_text(ranges, label);
		mx_table_add_number(ranges, calls);
		say_number(captions, caption, calls);
	}
	g_string_append_c(captions, '\n');
}

static void add_kind(MxTable *table, MxTable *ranges, const CallKind *kind,
		     const MxTraceSummary *summary)
{
	const MxSizes *sizes = &summary->sizes[kind->count];
	int64_t count = summary->totals[kind->count];
	int64_t bytes = kind->bytes == NONE ? MX_NO_NUMBER : summary->totals[kind->bytes];
	int64_t time = kind->time == NONE ? MX_NO_NUMBER : summary->totals[kind->time];
	int64_t least = sizes->all.count ? sizes->all.least : MX_NO_NUMBER;
	int64_t most = sizes->all.count ? sizes->all.most : MX_NO_NUMBER;
	int64_t longest = sizes->all.count && kind->longest ? sizes->all.longest : MX_NO_NUMBER;
	int64_t cells[] = { count, bytes, least, most, time, longest };
	g_autoptr(GString) captions = g_string_new(NULL);

	mx_table_add_row(table, NULL);
	mx_table_add_text(table, kind->name);
	for (size_t i = 0; i < G_N_ELEMENTS(cells) && i + 1 < table->columns->len; i++)
		mx_table_add_number(table, cells[i]);
	mx_captions_add(captions, "%s", kind->title);
	if (kind->range_heading && count)
		mx_captions_add(captions, "%-*s%s", CAPTION_WIDTH, kind->range_heading,
				kind->count_heading);
	mx_captions_add(captions, RULE);
	if (kind->range_heading && count)
		add_ranges(ranges, captions, kind, sizes, count);
	say_seconds(captions, kind->longest, longest);
	say_number(captions, kind->least, least);
	say_number(captions, kind->most, most);
	say_seconds(captions, "Total time", time);
	say_number(captions, kind->total, count);
	say_number(captions, "Total bytes", bytes);
	mx_captions_attach(table, captions);
}

static void add_kinds(MxTable *table, const CallKind *kinds, size_t count,
		      const MxTraceSummary *summary)
{
	MxTable *ranges = mx_table_add_section(table, "sizes", MX_LAYOUT_CAPTIONS);

	mx_table_add_columns(table, kind_columns,
			     G_N_ELEMENTS(kind_columns) - (kinds->time == NONE ? 2 : 0));
	mx_table_add_columns(ranges, range_columns, G_N_ELEMENTS(range_columns));
	for (size_t i = 0; i < count; i++)
		add_kind(table, ranges, &kinds[i], summary);
}

static void add_peak(MxTable *table, const MxPeak *peak)
{
	const MxProcess *process = peak->process;
	g_autoptr(GString) captions = g_string_new(NULL);

	mx_table_add_row(table, NULL);
	mx_table_add_text(table, process->info.name);
	mx_table_add_number(table, peak->bytes);
	mx_table_add_number(table, process->experiment->number);
	mx_table_add_number(table, process->info.pid);
	mx_table_add_number(table, peak->time);
	mx_captions_add(captions, "Process With Highest Peak Memory Usage");
	mx_captions_add(captions, RULE);
	say_number(captions, "Heap size bytes", peak->bytes);
	say_number(captions, "Experiment Id", process->experiment->number);
	say_number(captions, "Process Id", process->info.pid);
	say_seconds(captions, "Time of peak", peak->time);
	mx_captions_attach(table, captions);
}

MxTable *mx_table_of_heap_sizes(MxAnalysis *analysis, GError **error)
{
	g_autofree MxTraceSummary *summary = mx_trace_summarize(analysis, MX_HEAP_EVENTS, error);
	MxPeak peak;

	if (!summary || !mx_trace_find_peak(analysis, &peak, error))
		return NULL;

	MxTable *table = mx_table_new(MX_LAYOUT_CAPTIONS);

	mx_table_add_columns(table, peak_columns, G_N_ELEMENTS(peak_columns));
	if (peak.process)
		add_peak(table, &peak);
	add_kinds(mx_table_add_section(table, "totals", MX_LAYOUT_CAPTIONS), heap_kinds,
		  G_N_ELEMENTS(heap_kinds), summary);
	return table;
}

MxTable *mx_table_of_io_sizes(MxAnalysis *analysis, GError **error)
{
	g_autofree MxTraceSummary *summary = mx_trace_summarize(analysis, MX_IO_EVENTS, error);
	MxTable *table = summary ? mx_table_new(MX_LAYOUT_CAPTIONS) : NULL;

	if (table)
		add_kinds(table, io_kinds, G_N_ELEMENTS(io_kinds), summary);
	return table;
}
