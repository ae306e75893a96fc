/* The text layout of tables of metrics. */
#include <string.h>

#include "common/base/text.h"
#include "display/render/layout.h"

#define PERCENT_WIDTH 6
#define GAP 2
/* Deeper rows of a tree give their depth as a number, so that output stays linear in size. */
#define MAX_INDENT_LEVELS 256

typedef struct {
	size_t index;
	const MxColumn *column;
	size_t value_width; /* 0 if the value is not shown */
	size_t start;
	GPtrArray *headings; /* its lines */
} Field;

static void clear_field(void *field)
{
	g_ptr_array_unref(((Field *)field)->headings);
}

static size_t measure_values(const MxTable *table, size_t index)
{
	const MxColumn *column = mx_table_column(table, index);
	size_t width = 0;
	int64_t largest = 0;

	if (column->only_percent)
		return 0;
	for (size_t row = 0; row < table->rows->len; row++) {
		MxCell cell = mx_table_cell(table, row, index);

		if (mx_column_is_number(column))
			largest = MAX(largest, cell.number);
		else
			width = MAX(width, strlen(cell.text));
	}
	return MAX(width, strlen(mx_format_rounded(column->type, largest).text));
}

/* Breaks the heading into lines of @width, or of its longest word, and returns their width. */
static size_t wrap_heading(Field *field, size_t width)
{
	g_autofree char *printable = mx_text_printable(field->column->heading);
	g_auto(GStrv) words = g_strsplit(printable, " ", -1);
	g_autoptr(GString) line = g_string_new(NULL);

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
	GArray *fields = g_array_new(FALSE, FALSE, sizeof(Field));
	size_t start = 0;

	g_array_set_clear_func(fields, clear_field);
	for (size_t i = 0; i < table->columns->len; i++) {
		Field field = { .index = i, .column = mx_table_column(table, i), .start = start };

		if (!field.column->heading)
			continue;
		field.headings = g_ptr_array_new_with_free_func(g_free);
		if (g_str_equal(field.column->key, "name")) {
			field.start++;
			g_ptr_array_add(field.headings, g_strdup(field.column->heading));
		} else {
			field.value_width = measure_values(table, i);

			size_t percent =
				field.column->percent ? PERCENT_WIDTH + !!field.value_width : 0;

			start += wrap_heading(&field, field.value_width + percent) + GAP;
		}
		g_array_append_val(fields, field);
	}
	return fields;
}

static void append_pair(GString *line, const Field *field, const char *value, const char *percent)
{
	mx_pad_to(line, field->start);
	if (field->value_width)
		mx_layout_align_right(line, value, field->value_width);
	if (field->column->percent)
		mx_layout_align_right(line, percent, PERCENT_WIDTH + !!field->value_width);
}

static void put_headings(const GArray *fields, const MxOutput *output)
{
	const Field *first = (Field *)fields->data, *end = first + fields->len;
	g_autoptr(GString) line = g_string_new(NULL);
	g_autoptr(GString) units = g_string_new(NULL);
	guint height = 0;

	for (const Field *field = first; field < end; field++) {
		bool is_time = field->column->type == MX_COLUMN_SECONDS;

		height = MAX(height, field->headings->len);
		if (is_time || field->column->percent)
			append_pair(units, field, is_time ? "sec." : "", "%");
	}
	for (guint i = 0; i < height; i++) {
		for (const Field *field = first; field < end; field++) {
			mx_pad_to(line, field->start);
			if (i < field->headings->len)
				g_string_append(line, field->headings->pdata[i]);
		}
		mx_layout_end_line(line, output);
	}
	if (units->len)
		mx_layout_end_line(units, output);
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

static void append_value(GString *line, const Field *field, MxCell cell)
{
	const MxColumn *column = field->column;

	if (!mx_column_is_number(column))
		append_pair(line, field, cell.text, "");
	else
		append_pair(line, field, mx_format_rounded(column->type, cell.number).text,
			    cell.number ? mx_format_percent(cell.number, column->total).text
					: "0.  ");
}

void mx_layout_metrics(const MxTable *table, const MxOutput *output)
{
	g_autoptr(GArray) fields = place_fields(table);
	g_autoptr(GString) line = g_string_new(NULL);
	g_autoptr(GString) branches = g_string_new(NULL);
	const Field *name = &g_array_index(fields, Field, fields->len - 1);

	put_headings(fields, output);
	for (size_t row = 0; row < table->rows->len && mx_output_is_open(output); row++) {
		const MxRowStyle *style = &g_array_index(table->rows, MxRowStyle, row);

		if (row && style->starts_block) {
			mx_layout_end_line(line, output);
			put_headings(fields, output);
		}
		for (const Field *field = (Field *)fields->data; field < name; field++)
			append_value(line, field, mx_table_cell(table, row, field->index));
		mx_pad_to(line, name->start - 1);
		g_string_append_c(line, style->starred ? '*' : ' ');
		if (style->level)
			append_branch(line, style, branches);
		mx_append_printable(line, mx_table_cell(table, row, name->index).text);
		mx_layout_end_line(line, output);
	}
}
