#include "display/code/annotated.h"

#include <string.h>

#include "display/code/threshold.h"

#define TAB_WIDTH 8
#define MAX_NAMED_MISSING 3

typedef struct {
	MxCodeRow row;
	const char *shown;
} Line;

struct MxAnnotated {
	MxAnalysis *analysis;
	const MxTally *tally;
	MxListing listing;
	GArray *lines;
	GStringChunk *strings;
	GHashTable *missing;       /* files */
	const char *file, *object; /* of the last part */
};

static const char *const kind_names[] = { "note", "function", "source", "instruction" };

static const MxColumn columns[] = {
	{ .key = "kind" },    { .key = "hot", .type = MX_COLUMN_FLAG },
	{ .key = "file" },    { .key = "line", .type = MX_COLUMN_INTEGER },
	{ .key = "address" }, { .key = "text" },
};

MxAnnotated *mx_annotated_new(MxCall *call, const MxTally *tally)
{
	MxAnnotated *self = g_new(MxAnnotated, 1);

	*self = (MxAnnotated){
		.analysis = call->analysis,
		.tally = tally,
		.listing = mx_listing_start(call, MX_LISTING_OBJECTS, "", tally),
		.lines = g_array_new(FALSE, FALSE, sizeof(Line)),
		.strings = g_string_chunk_new(1 << 16),
		.missing = g_hash_table_new(NULL, NULL),
	};

	MxTable *table = self->listing.table;

	table->title = NULL;
	table->has_gutter = true;
	g_array_index(table->columns, MxColumn, mx_table_name_column(table)).heading = "";
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	return self;
}

static const char *keep(MxAnnotated *self, const char *text)
{
	return text ? g_string_chunk_insert(self->strings, text) : NULL;
}

void mx_annotated_add(MxAnnotated *self, const MxCodeRow *row, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	g_autofree char *shown = g_strdup_vprintf(format, arguments);
	Line line = { *row, keep(self, shown) };

	va_end(arguments);
	line.row.address = keep(self, row->address);
	line.row.text = keep(self, row->text);
	g_array_append_val(self->lines, line);
}

void mx_annotated_add_remark(MxAnnotated *self, MxCodeRowKind kind, const char *text)
{
	mx_annotated_add(self, &(MxCodeRow){ kind, .text = text },
			 kind == MX_ROW_FUNCTION ? MX_TEXT_INDENT "<Function: %s>"
						 : MX_TEXT_INDENT "%s",
			 text);
}

const MxSource *mx_annotated_find_source(MxAnnotated *self, MxPlace place)
{
	g_autoptr(GError) error = NULL;
	const MxSource *source =
		*place.file ? mx_source_find(self->analysis, place.function, place.file, &error)
			    : NULL;

	if (error && g_hash_table_add(self->missing, (void *)place.file) &&
	    g_hash_table_size(self->missing) <= MAX_NAMED_MISSING)
		mx_analysis_warn(self->analysis, "%s", error->message);
	return source;
}

static void add_heading(MxAnnotated *self, const char *label, const char *text)
{
	mx_annotated_add(self, &(MxCodeRow){ MX_ROW_NOTE, .text = text }, "%s%s", label, text);
}

void mx_annotated_start_part(MxAnnotated *self, uint32_t function, const char *file,
			     const MxSource *source)
{
	const MxCatalog *catalog = self->analysis->profile->catalog;
	const MxObject *object = mx_object(catalog, mx_function(catalog, function)->object);
	const char *path = *object->path ? object->path : object->name;
	g_autofree char *found = !*file    ? g_strdup("(unknown)")
				 : !source ? g_strdup_printf("%s (not found)", file)
				 : strcmp(source->path, file) != 0
					 ? g_strdup_printf("%s (found as %s)", file, source->path)
					 : g_strdup(file);

	if (!self->file) {
		mx_table_add_preamble(self->listing.table, "Source file: %s", found);
		mx_table_add_preamble(self->listing.table, "Object file: %s", path);
		mx_table_add_preamble(self->listing.table, "Load Object: %s", path);
	} else {
		add_heading(self, "", "");
		if (self->file != file)
			add_heading(self, "Source file: ", found);
		if (self->object != path)
			add_heading(self, "Load Object: ", path);
	}
	self->file = file;
	self->object = path;
}

static char *expand_tabs(const char *text)
{
	GString *expanded = g_string_new(NULL);

	for (size_t column = 0; *text; text++) {
		if (*text != '\t') {
			g_string_append_c(expanded, *text);
			column += (*text & 0xc0) != 0x80;
			continue;
		}
		do
			g_string_append_c(expanded, ' ');
		while (++column % TAB_WIDTH);
	}
	return g_string_free(expanded, FALSE);
}

void mx_annotated_add_source(MxAnnotated *self, MxCodeRow row, const MxSource *source,
			     bool with_file)
{
	uint32_t line = row.place.line;
	g_autofree char *text =
		source && line <= source->line_count ? expand_tabs(source->lines[line - 1]) : NULL;
	const char *shown = text ?: (source ? "(past the end of the file)" : "");

	row.kind = MX_ROW_SOURCE;
	row.text = text;
	if (with_file)
		mx_annotated_add(self, &row, MX_TEXT_INDENT "%s:%u. %s",
				 mx_place_file_name(&row.place), line, shown);
	else
		mx_annotated_add(self, &row, "%6u. %s", line, shown);
}

static int64_t value_of(const MxAnnotated *self, const MxCodeRow *row, const MxMetric *metric)
{
	if (!row->flat)
		return 0;

	MxEntry entry = mx_entry_of_class(row->flat, row->item);

	return mx_tally_largest(self->tally,
				metric->flavour == MX_FLAVOUR_EXCLUSIVE ? entry.exclusive
									: entry.inclusive,
				metric->event);
}

static void mark_hot(const MxAnnotated *self, const MxMetric *metric, unsigned percent, bool *hot)
{
	const Line *lines = (const Line *)self->lines->data;
	int64_t largest = 0;

	for (guint i = 0; i < self->lines->len; i++)
		largest = MAX(largest, value_of(self, &lines[i].row, metric));
	for (guint i = 0; i < self->lines->len; i++) {
		int64_t value = value_of(self, &lines[i].row, metric);

		hot[i] |= value && (__int128)value * 100 >= (__int128)largest * percent;
	}
}

static void put_line(MxAnnotated *self, const Line *line, bool hot, const int64_t *zeros)
{
	const MxCodeRow *row = &line->row;
	MxTable *table = self->listing.table;
	MxEntry entry = row->flat ? mx_entry_of_class(row->flat, row->item)
				  : (MxEntry){ .exclusive = zeros, .inclusive = zeros };

	mx_listing_add(&self->listing, &entry, line->shown,
		       &(MxRowStyle){ .hot = hot, .without_values = !row->flat });
	mx_table_add_text(table, kind_names[row->kind]);
	mx_table_add_number(table, hot);
	mx_table_add_text(table, row->place.line ? row->place.file : NULL);
	mx_table_add_number(table, row->place.line ? (int64_t)row->place.line : MX_NO_NUMBER);
	mx_table_add_text(table, row->address);
	mx_table_add_text(table, row->text);
}

MxTable *mx_annotated_finish(MxAnnotated *self, MxCodeRowKind kind)
{
	const GArray *metrics = self->analysis->metrics;
	const MxThresholds *thresholds = mx_thresholds(self->analysis);
	g_autofree bool *hot = g_new0(bool, self->lines->len);
	g_autofree int64_t *zeros = g_new0(int64_t, self->tally->events);

	for (guint i = 0; i < metrics->len; i++) {
		const MxMetric *metric = &g_array_index(metrics, MxMetric, i);

		if (metric->kind == MX_METRIC_EVENT && (metric->value || metric->percent))
			mark_hot(self, metric,
				 kind == MX_ROW_SOURCE ? thresholds->source : thresholds->disasm,
				 hot);
	}
	for (guint i = 0; i < self->lines->len; i++)
		put_line(self, &g_array_index(self->lines, Line, i), hot[i], zeros);
	if (g_hash_table_size(self->missing) > MAX_NAMED_MISSING)
		mx_analysis_warn(self->analysis, "%u source files are missing in all",
				 g_hash_table_size(self->missing));

	MxTable *table = mx_listing_finish(&self->listing);

	g_string_chunk_free(self->strings);
	g_hash_table_unref(self->missing);
	g_array_unref(self->lines);
	g_free(self);
	return table;
}
