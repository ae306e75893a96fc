/* Lists whole stacks, each with what it allocated or its I/O. */
#include "display/analysis/trace/chains.h"
#include "display/table/format.h"
#include "display/table/listing.h"
#include "display/table/traces/captions.h"
#include "display/table/traces/traces.h"

typedef struct {
	const MxStackFormat *format;
	const MxChains *chains;
	MxTraceEvents traced;
	MxListing listing;
} StackReport;

static void append_number(GString *line, const MxColumn *column, int64_t number)
{
	g_autofree char *seconds = mx_captions_seconds(number);

	g_string_append(line, column->type == MX_COLUMN_SECONDS
				      ? seconds
				      : mx_format_exact(column->type, number).text);
}

/* Appends what each side has in the last row from *@index on, and moves that past them. */
static void append_values(GString *line, const MxTable *table, size_t *index)
{
	size_t row = table->rows->len - 1;
	const MxColumn *first = mx_table_column(table, *index);

	append_number(line, first, mx_table_cell(table, row, (*index)++).number);
	for (guint side = 1; side < table->sides->len; side++, *index += MX_PART_MARK + 1) {
		const MxColumn *column = mx_table_column(table, *index);

		g_string_append(line, " -> ");
		if (column->shown == MX_PART_VALUE)
			append_number(line, column, mx_table_cell(table, row, *index).number);
		else
			g_string_append(line, g_strstrip(mx_format_shown(table, row, *index).text));
		if (mx_table_is_marked(table, row, *index))
			g_string_append_c(line, '*');
	}
	if (first->type == MX_COLUMN_SECONDS)
		g_string_append(line, " (secs.)");
}

/* Each line of the fields that has any weight. */
static void add_field_lines(GString *captions, const StackReport *report, const MxEntry *entry)
{
	g_autoptr(GString) line = g_string_new(NULL);
	MxEventSet events = 0;
	size_t index = 0;

	for (const MxStackField *field = report->format->fields; field->caption; field++) {
		g_string_append(g_string_append(line, line->len ? "  " : ""), field->caption);
		append_values(line, report->listing.table, &index);
		events |= mx_event_set(report->traced.events[field->event]);
		if (field[1].caption && !field[1].starts_line)
			continue;
		if (mx_trace_any(report->chains->tally, entry->exclusive, events))
			mx_captions_add(captions, "%s", line->str);
		g_string_truncate(line, 0);
		events = 0;
	}
}

/* @number is the stack's, or for the total how many there are. */
static void add_heading(GString *captions, const StackReport *report, bool is_total, guint number)
{
	const char *noun = report->format->noun;
	g_autoptr(GString) line = g_string_new(NULL);
	size_t index = 0;

	if (!noun) {
		g_string_append_printf(captions, is_total ? "<Total>\n" : "Stack #%u\n", number);
		return;
	}
	g_string_printf(line, is_total ? "Summary Results: Distinct %ss = %u" : "%s #%u", noun,
			number);
	for (const MxStackField *field = report->format->fields; field->caption; field++) {
		g_string_append_printf(line, ", %s%s", is_total ? "Total " : "", field->caption);
		append_values(line, report->listing.table, &index);
	}
	mx_captions_add(captions, "%s", line->str);
}

static void add_stack(StackReport *report, const MxEntry *entry, guint number)
{
	g_autoptr(GPtrArray) frames = mx_chains_frames(report->chains, entry->node);
	g_autoptr(GString) captions = g_string_new(NULL);

	mx_listing_add(&report->listing, entry, frames->len ? frames->pdata[0] : "<Total>", NULL);
	mx_table_add_lines(report->listing.table, frames);
	add_heading(captions, report, !frames->len, number);
	if (!report->format->noun)
		add_field_lines(captions, report, entry);
	for (guint i = 0; i < frames->len; i++)
		mx_captions_add(captions, "  %s", (char *)frames->pdata[i]);
	mx_captions_attach(report->listing.table, captions);
}

static void start_listing(StackReport *report, const MxAnalysis *analysis)
{
	static const MxColumn columns[] = {
		{ .key = "name" },
		{ .key = "stack", .heading = "Stack", .type = MX_COLUMN_LINES },
	};
	g_autoptr(GArray) metrics = g_array_new(FALSE, FALSE, sizeof(MxMetric));
	MxTable *table = mx_table_new(MX_LAYOUT_CAPTIONS);
	g_autoptr(GString) sides = g_string_new(NULL);

	for (const MxStackField *field = report->format->fields; field->caption; field++)
		mx_trace_add_metric(metrics, report->traced.events[field->event]);
	report->listing = mx_listing_adopt(analysis, MX_LISTING_GROUPS, table, metrics,
					   report->chains->tally);
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < table->sides->len; i++)
		g_string_append_printf(sides, i ? " -> %s" : "%s", (char *)table->sides->pdata[i]);
	if (sides->len)
		mx_table_add_preamble(table, "Comparing %s", sides->str);
}

static uint32_t is_wanted(G_GNUC_UNUSED const MxThread *thread, const MxSample *sample,
			  void *events)
{
	return !!(*(MxEventSet *)events & mx_event_set(sample->event));
}

MxTable *mx_table_of_stacks(MxAnalysis *analysis, const MxStackFormat *format, GError **error)
{
	g_auto(MxChains) chains = { 0 };
	StackReport report = { .format = format, .chains = &chains };
	MxTraceSet needed = 0;

	for (const MxStackField *field = format->fields; field->caption; field++)
		needed |= 1 << field->event;
	if (!mx_trace_require(&report.traced, analysis->profile, needed, error))
		return NULL;

	MxEventSet shown = mx_trace_set(&report.traced, needed);

	if (!mx_chains_query(&chains, analysis, is_wanted, &shown, error))
		return NULL;

	g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(MxEntry));
	MxEntry total = mx_entry_of_node(chains.tally, 0);

	mx_chains_list(&chains, 0, shown, entries);
	mx_trace_sort(analysis, chains.tally, entries, shown,
		      mx_trace_set(&report.traced, format->order));
	start_listing(&report, analysis);
	add_stack(&report, &total, entries->len);
	/* As in gprofng, a summary does not count as a row, and <Total> does. */
	for (guint i = 0;
	     i < entries->len && (!analysis->limit || i + !format->noun < analysis->limit); i++)
		add_stack(&report, &g_array_index(entries, MxEntry, i), i + 1);
	return mx_listing_finish(&report.listing);
}
