#include "display/table/code/annotated.h"

#include <string.h>

#include "display/query/sources.h"

#define TAB_WIDTH 8
#define DEFAULT_THRESHOLD 75
#define MAX_NAMED_MISSING 3

static const char *const kind_names[] = { "note", "function", "source", "instruction" };

static const MxColumn columns[] = {
	{ .key = "kind" },    { .key = "hot", .type = MX_COLUMN_FLAG },
	{ .key = "file" },    { .key = "line", .type = MX_COLUMN_INTEGER },
	{ .key = "address" }, { .key = "text" },
};

MxAnnotated *mx_annotated_new(MxAnalysis *analysis)
{
	MxAnnotated *self = g_new(MxAnnotated, 1);

	*self = (MxAnnotated){
		.analysis = analysis,
		.rows = g_array_new(FALSE, FALSE, sizeof(MxCodeRow)),
		.strings = g_string_chunk_new(1 << 16),
		.missing = g_hash_table_new(NULL, NULL),
	};
	return self;
}

void mx_annotated_free(MxAnnotated *self)
{
	g_string_chunk_free(self->strings);
	g_hash_table_unref(self->missing);
	g_array_unref(self->rows);
	g_free(self);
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
	MxCodeRow kept = *row;

	va_end(arguments);
	kept.shown = keep(self, shown);
	kept.address = keep(self, row->address);
	kept.text = keep(self, row->text);
	kept.remark = keep(self, row->remark);
	g_array_append_val(self->rows, kept);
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
	if (self->find && *place.file)
		return self->find(place, self->context);

	g_autoptr(GError) error = NULL;
	const MxSource *source = *place.file ? mx_source_find(mx_sources(self->analysis),
							      place.function, place.file, &error)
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
		self->first_file = keep(self, found);
		self->first_object = path;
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
	row.remark = with_file ? mx_place_file_name(&row.place) : NULL;
	if (with_file)
		mx_annotated_add(self, &row, MX_TEXT_INDENT "%s:%u. %s", row.remark, line, shown);
	else
		mx_annotated_add(self, &row, "%6u. %s", line, shown);
}

static void *new_thresholds(G_GNUC_UNUSED MxAnalysis *analysis)
{
	return g_memdup2(&(MxThresholds){ DEFAULT_THRESHOLD, DEFAULT_THRESHOLD },
			 sizeof(MxThresholds));
}

MxThresholds *mx_thresholds(MxAnalysis *analysis)
{
	static const MxAttachment attachment = { new_thresholds, g_free, .is_setting = true };

	return mx_analysis_attached(analysis, &attachment);
}

static int64_t value_of(const MxTally *tally, const MxCodeRow *row, const MxMetric *metric)
{
	if (!row->flat)
		return 0;

	MxEntry entry = mx_entry_of_class(row->flat, row->item);

	return mx_tally_largest(
		tally, metric->flavour == MX_FLAVOUR_EXCLUSIVE ? entry.exclusive : entry.inclusive,
		metric->event);
}

static void mark_hot(const GArray *all, const MxTally *tally, const MxMetric *metric,
		     unsigned percent, bool *hot)
{
	const MxCodeRow *rows = (const MxCodeRow *)all->data;
	int64_t largest = 0;

	for (guint i = 0; i < all->len; i++)
		largest = MAX(largest, value_of(tally, &rows[i], metric));
	for (guint i = 0; i < all->len; i++) {
		int64_t value = value_of(tally, &rows[i], metric);

		hot[i] |= value && (__int128)value * 100 >= (__int128)largest * percent;
	}
}

static void put_row(MxListing *listing, const MxCodeRow *row, bool hot, const int64_t *zeros)
{
	MxTable *table = listing->table;
	MxEntry entry = row->flat ? mx_entry_of_class(row->flat, row->item)
				  : (MxEntry){ .exclusive = zeros, .inclusive = zeros };

	mx_listing_add(listing, &entry, row->shown,
		       &(MxRowStyle){ .hot = hot, .without_values = !row->flat });
	mx_table_add_text(table, kind_names[row->kind]);
	mx_table_add_number(table, hot);
	mx_table_add_text(table, row->place.line ? row->place.file : NULL);
	mx_table_add_number(table, row->place.line ? (int64_t)row->place.line : MX_NO_NUMBER);
	mx_table_add_text(table, row->address);
	mx_table_add_text(table, row->text);
}

static MxListing start_listing(const MxAnnotated *self, const MxTally *tally)
{
	MxListing listing = mx_listing_start(self->analysis, MX_LISTING_OBJECTS, "", tally);
	MxTable *table = listing.table;

	table->title = NULL;
	table->has_gutter = true;
	g_array_index(table->columns, MxColumn, mx_table_name_column(table)).heading = "";
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	if (self->first_file) {
		mx_table_add_preamble(table, "Source file: %s", self->first_file);
		mx_table_add_preamble(table, "Object file: %s", self->first_object);
		mx_table_add_preamble(table, "Load Object: %s", self->first_object);
	}
	return listing;
}

MxTable *mx_annotated_table(const MxAnnotated *self, const MxTally *tally, MxCodeRowKind kind)
{
	const GArray *metrics = self->analysis->metrics;
	const MxThresholds *thresholds = mx_thresholds(self->analysis);
	g_autofree bool *hot = g_new0(bool, self->rows->len);
	g_autofree int64_t *zeros = g_new0(int64_t, tally->events);
	MxListing listing = start_listing(self, tally);

	for (guint i = 0; i < metrics->len; i++) {
		const MxMetric *metric = &g_array_index(metrics, MxMetric, i);

		if (metric->kind == MX_METRIC_EVENT && (metric->value || metric->percent))
			mark_hot(self->rows, tally, metric,
				 kind == MX_ROW_SOURCE ? thresholds->source : thresholds->disasm,
				 hot);
	}
	for (guint i = 0; i < self->rows->len; i++)
		put_row(&listing, &g_array_index(self->rows, MxCodeRow, i), hot[i], zeros);
	if (g_hash_table_size(self->missing) > MAX_NAMED_MISSING)
		mx_analysis_warn(self->analysis, "%u source files are missing in all",
				 g_hash_table_size(self->missing));
	return mx_listing_finish(&listing);
}
