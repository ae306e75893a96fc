#include "display/table/table.h"

MxTable *mx_table_new(MxLayout layout)
{
	MxTable *table = g_new(MxTable, 1);

	*table = (MxTable){
		.layout = layout,
		.preamble = g_ptr_array_new(),
		.sides = g_ptr_array_new_with_free_func(g_free),
		.columns = g_array_new(FALSE, FALSE, sizeof(MxColumn)),
		.rows = g_array_new(FALSE, FALSE, sizeof(MxRowStyle)),
		.cells = g_array_new(FALSE, FALSE, sizeof(MxCell)),
		.strings = g_string_chunk_new(1 << 14),
		.vectors = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
	};
	return table;
}

MxTable *mx_table_add_section(MxTable *table, const char *name, MxLayout layout)
{
	while (table->next)
		table = table->next;
	table->next = mx_table_new(layout);
	table->next->report = name;
	return table->next;
}

void mx_table_free(MxTable *table)
{
	if (!table)
		return;
	g_ptr_array_unref(table->preamble);
	g_ptr_array_unref(table->sides);
	g_array_unref(table->columns);
	g_array_unref(table->rows);
	g_array_unref(table->cells);
	g_string_chunk_free(table->strings);
	g_ptr_array_unref(table->vectors);
	mx_table_free(table->next);
	g_free(table);
}

G_GNUC_PRINTF(2, 0)
static const char *keep_formatted(MxTable *table, const char *format, va_list arguments)
{
	g_autofree char *text = g_strdup_vprintf(format, arguments);

	return g_string_chunk_insert(table->strings, text);
}

void mx_table_set_title(MxTable *table, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	table->title = keep_formatted(table, format, arguments);
	va_end(arguments);
}

void mx_table_add_preamble(MxTable *table, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_ptr_array_add(table->preamble, (char *)keep_formatted(table, format, arguments));
	va_end(arguments);
}

void mx_table_add_columns(MxTable *table, const MxColumn *columns, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		MxColumn column = columns[i];

		column.key = g_string_chunk_insert(table->strings, column.key);
		if (column.heading)
			column.heading = g_string_chunk_insert(table->strings, column.heading);
		if (column.side)
			column.side = g_string_chunk_insert(table->strings, column.side);
		g_array_append_val(table->columns, column);
	}
}

void mx_table_add_row(MxTable *table, const MxRowStyle *style)
{
	g_assert(table->cells->len == table->rows->len * table->columns->len);
	g_array_append_vals(table->rows, style ?: &(MxRowStyle){ 0 }, 1);
}

void mx_table_add_number(MxTable *table, int64_t number)
{
	g_array_append_vals(table->cells, &(MxCell){ .number = number }, 1);
}

void mx_table_add_real(MxTable *table, double real)
{
	g_array_append_vals(table->cells, &(MxCell){ .real = real }, 1);
}

void mx_table_add_text(MxTable *table, const char *text)
{
	MxCell cell = { .text = text ? g_string_chunk_insert(table->strings, text) : NULL };

	g_array_append_val(table->cells, cell);
}

void mx_table_add_printf(MxTable *table, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	MxCell cell = { .text = keep_formatted(table, format, arguments) };
	va_end(arguments);
	g_array_append_val(table->cells, cell);
}

void mx_table_add_lines(MxTable *table, const GPtrArray *lines)
{
	MxCell cell = { .lines = g_new0(char *, lines->len + 1) };

	for (guint i = 0; i < lines->len; i++)
		cell.lines[i] = g_strdup(lines->pdata[i]);
	g_ptr_array_add(table->vectors, cell.lines);
	g_array_append_val(table->cells, cell);
}

size_t mx_table_name_column(const MxTable *table)
{
	for (size_t i = 0; i < table->columns->len; i++)
		if (g_str_equal(mx_table_column(table, i)->key, "name"))
			return i;
	return 0;
}

bool mx_table_is_blank(const MxTable *table, size_t row, size_t column)
{
	return mx_table_style(table, row)->without_values && column < mx_table_name_column(table);
}

bool mx_table_is_marked(const MxTable *table, size_t row, size_t column)
{
	return mx_table_column(table, column)->compared && !mx_table_is_blank(table, row, column) &&
	       mx_table_cell(table, row, column + MX_PART_MARK).number;
}

bool mx_table_has_marks(const MxTable *table, size_t column)
{
	for (size_t row = 0; table->sides->len && row < table->rows->len; row++)
		if (mx_table_is_marked(table, row, column))
			return true;
	return false;
}

const char *mx_table_explain_marks(const MxTable *table)
{
	for (size_t i = 0; i < table->columns->len; i++)
		if (mx_table_has_marks(table, i))
			return "* after a number: the difference exceeds sampling error and noise";
	return NULL;
}
