/* The text layout of tables of metrics. */
#include <string.h>

#include "common/base/array.h"
#include "common/base/text.h"
#include "display/table/layout.h"

#define PERCENT_WIDTH 6
#define GAP 2
#define GUTTER "## "
#define MAX_SIDE_CHARACTERS 24
/* Deeper rows of a tree give their depth as a number, so that output stays linear in size. */
#define MAX_INDENT_LEVELS 256

typedef struct {
	size_t index;
	const MxColumn *column;
	size_t value_width; /* 0 if the value is not shown */
	bool has_marks;     /* which take a further character */
	size_t start;
	GPtrArray *headings; /* its lines */
} PlacedColumn;

static void clear_field(void *field)
{
	g_ptr_array_unref(((PlacedColumn *)field)->headings);
}

static size_t measure_values(const MxTable *table, size_t index)
{
	const MxColumn *column = mx_table_column(table, index);
	size_t width = column->type == MX_COLUMN_SECONDS ? strlen("0.000") : 1;

	if (column->only_percent)
		return 0;
	if (column->shown != MX_PART_VALUE)
		width = strlen(" delta");
	for (size_t row = 0; row < table->rows->len; row++)
		if (mx_column_is_number(column))
			width = MAX(width, strlen(mx_format_shown(table, row, index).text));
		else
			width = MAX(width, strlen(mx_table_cell(table, row, index).text ?: ""));
	return width;
}

/* The end of a path tells it from its neighbours. */
static char *shorten_side(const char *side)
{
	g_autofree char *printable = mx_text_printable(side);
	glong excess = g_utf8_strlen(printable, -1) - MAX_SIDE_CHARACTERS;

	if (excess <= 0)
		return g_steal_pointer(&printable);
	return g_strconcat("...", g_utf8_offset_to_pointer(printable, excess + 3), NULL);
}

/* Breaks the heading into lines of @width, or of its longest word, and returns their width. */
static size_t wrap_heading(PlacedColumn *field, size_t width)
{
	g_autofree char *printable = mx_text_printable(field->column->heading);
	g_auto(GStrv) words = g_strsplit(printable, " ", -1);
	g_autoptr(GString) line = g_string_new(NULL);

	if (field->column->side)
		width = MAX(width, mx_text_width(field->headings->pdata[0]));
	for (char **word = words; *word; word++)
		width = MAX(width, mx_text_width(*word));
	for (char **word = words; *word; word++) {
		if (line->len && mx_text_width(line->str) + 1 + mx_text_width(*word) > width) {
			g_ptr_array_add(field->headings, g_strdup(line->str));
			g_string_truncate(line, 0);
		}
		g_string_append_printf(line, line->len ? " %s" : "%s", *word);
	}
	g_ptr_array_add(field->headings, g_strdup(line->str));
	return width;
}

static GArray *place_fields(const MxTable *table)
{
	GArray *fields = mx_array_new(sizeof(PlacedColumn), clear_field);
	size_t start = table->has_gutter ? strlen(GUTTER) : 0;

	for (size_t i = 0; i < table->columns->len; i++) {
		PlacedColumn field = { .index = i,
				       .column = mx_table_column(table, i),
				       .start = start };

		if (!field.column->heading)
			continue;
		field.headings = g_ptr_array_new_with_free_func(g_free);
		if (table->sides->len)
			g_ptr_array_add(field.headings, shorten_side(field.column->side ?: ""));
		if (g_str_equal(field.column->key, "name")) {
			field.start++;
			g_ptr_array_add(field.headings, g_strdup(field.column->heading));
		} else {
			field.value_width = measure_values(table, i);
			field.has_marks = mx_table_has_marks(table, i);

			size_t percent =
				field.column->percent ? PERCENT_WIDTH + !!field.value_width : 0;

			start += wrap_heading(&field,
					      field.value_width + field.has_marks + percent) +
				 GAP;
		}
		g_array_append_val(fields, field);
	}
	return fields;
}

/* A mark follows the value, or the percentage if that is all there is. */
static void append_pair(GString *line, const PlacedColumn *field, const char *value,
			const char *percent, bool marked)
{
	const char *mark = marked ? "*" : field->has_marks ? " " : "";

	mx_pad_to(line, field->start);
	if (field->value_width) {
		mx_layout_align_right(line, value, field->value_width);
		g_string_append(line, mark);
	}
	if (field->column->percent)
		mx_layout_align_right(line, percent, PERCENT_WIDTH + !!field->value_width);
	if (!field->value_width)
		g_string_append(line, mark);
}

static void put_headings(const GArray *fields, const MxOutput *output)
{
	const PlacedColumn *first = (PlacedColumn *)fields->data, *end = first + fields->len;
	g_autoptr(GString) line = g_string_new(NULL);
	g_autoptr(GString) units = g_string_new(NULL);
	guint height = 0;

	for (const PlacedColumn *field = first; field < end; field++) {
		const char *unit = mx_format_unit(field->column);

		height = MAX(height, field->headings->len);
		if (*unit || field->column->percent)
			append_pair(units, field, unit, "%", false);
	}
	for (guint i = 0; i < height; i++) {
		for (const PlacedColumn *field = first; field < end; field++) {
			mx_pad_to(line, field->start);
			if (i < field->headings->len)
				g_string_append(line, field->headings->pdata[i]);
		}
		mx_layout_end_heading(line, output);
	}
	if (units->len)
		mx_layout_end_heading(units, output);
}

/* @branches holds two characters for each level above the row, and is made ready for the next. */
static void append_branch(GString *line, const MxRowStyle *style, GString *branches)
{
	size_t above = MIN(style->level - 1, MAX_INDENT_LEVELS);

	g_string_truncate(branches, 2 * above);
	g_string_append_len(line, branches->str, (gssize)branches->len);
	g_string_append(line, "+-");
	if (style->level - 1 > MAX_INDENT_LEVELS)
		g_string_append_printf(line, "(depth %u) ", style->level - 1);
	g_string_append(branches, style->has_sibling_below ? "| " : "  ");
}

static void append_value(GString *line, const PlacedColumn *field, const MxTable *table, size_t row,
			 bool colour)
{
	size_t index = field->index;

	if (mx_table_is_blank(table, row, index))
		return;
	if (!mx_column_is_number(field->column)) {
		append_pair(line, field, mx_table_cell(table, row, index).text ?: "", "", false);
		return;
	}
	mx_pad_to(line, field->start);

	size_t start = line->len;

	append_pair(line, field, mx_format_shown(table, row, index).text,
		    field->column->percent ? mx_format_share(table, row, index).text : "",
		    mx_table_is_marked(table, row, index));
	if (colour)
		mx_paint(line, start, mx_paint_of_cell(table, row, index));
}

static void put_captions(const char *captions, bool follows_headings, const PlacedColumn *name,
			 const MxOutput *output)
{
	if (!captions)
		return;

	g_auto(GStrv) texts = g_strsplit(captions, "\n", -1);
	g_autoptr(GString) line = g_string_new(NULL);

	for (char **text = texts; *text; text++) {
		if (text != texts || !follows_headings)
			mx_layout_end_line(line, output);
		while (line->len < name->start - 1)
			g_string_append_c(line, '=');
		mx_append_printable(g_string_append_c(line, ' '), *text);
		mx_layout_end_line(line, output);
	}
}

void mx_layout_metrics(const MxTable *table, const MxOutput *output)
{
	g_autoptr(GArray) fields = place_fields(table);
	g_autoptr(GString) line = g_string_new(NULL);
	g_autoptr(GString) branches = g_string_new(NULL);
	const PlacedColumn *name = &g_array_index(fields, PlacedColumn, fields->len - 1);
	bool colour = mx_output_has_colour(output);

	put_headings(fields, output);
	for (size_t row = 0; row < table->rows->len && mx_output_is_open(output); row++) {
		const MxRowStyle *style = mx_table_style(table, row);

		if (row && style->starts_block) {
			mx_layout_end_line(line, output);
			put_headings(fields, output);
		}
		put_captions(style->captions_above, !row || style->starts_block, name, output);
		g_string_append(line, table->has_gutter && style->hot ? GUTTER : "");
		for (const PlacedColumn *field = (PlacedColumn *)fields->data; field < name;
		     field++)
			append_value(line, field, table, row, colour);
		mx_pad_to(line, name->start - 1);
		g_string_append_c(line, style->starred ? '*' : ' ');
		if (style->level)
			append_branch(line, style, branches);

		size_t start = line->len;

		mx_append_printable(line, mx_table_cell(table, row, name->index).text);
		if (colour && style->hot)
			mx_paint(line, start, MX_PAINT_HOT);
		mx_layout_end_line(line, output);
		put_captions(style->captions_below, false, name, output);
	}
}
