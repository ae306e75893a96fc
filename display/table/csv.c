#include <string.h>

#include "common/base/text.h"
#include "display/table/format.h"
#include "display/table/render.h"

typedef struct {
	FILE *file;
	char separator;
	bool always_quote;
	bool inside_row;
} CsvWriter;

static void put_field(CsvWriter *writer, const char *prefix, const char *text)
{
	bool quoted = writer->always_quote || strpbrk(text, "\",;");

	if (writer->inside_row)
		fputc(writer->separator, writer->file);
	writer->inside_row = true;
	fputs(quoted ? "\"" : "", writer->file);
	fputs(prefix, writer->file);
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', writer->file);
		fputc(*text, writer->file);
	}
	fputs(quoted ? "\"" : "", writer->file);
}

static void put_text(CsvWriter *writer, const char *text)
{
	g_autofree char *printable = mx_text_printable(text);
	char first = printable[strspn(printable, " ")];

	/* An apostrophe keeps a spreadsheet from running the field as a formula. */
	put_field(writer, first && strchr("=+-@", first) ? "'" : "", printable);
}

static void end_row(CsvWriter *writer)
{
	fputc('\n', writer->file);
	writer->inside_row = false;
}

static void put_keys(CsvWriter *writer, const MxTable *table)
{
	for (size_t i = 0; i < table->columns->len; i++) {
		const MxColumn *column = mx_table_column(table, i);

		put_text(writer, column->key);
		if (column->percent) {
			g_autofree char *key = g_strconcat(column->key, "%", NULL);

			put_text(writer, key);
		}
	}
	end_row(writer);
}

static void put_cell(CsvWriter *writer, const MxTable *table, size_t row, size_t index)
{
	const MxColumn *column = mx_table_column(table, index);
	MxCell cell = mx_table_cell(table, row, index);

	if (mx_table_is_blank(table, row, index)) {
		for (int i = 0; i <= column->percent; i++)
			put_field(writer, "", "");
	} else if (column->type == MX_COLUMN_TEXT) {
		put_text(writer, cell.text ?: "");
	} else if (column->type == MX_COLUMN_LINES) {
		g_autofree char *joined = g_strjoinv("; ", cell.lines);

		put_text(writer, joined);
	} else {
		put_field(writer, "", mx_format_cell(column, cell).text);
		if (column->percent)
			put_field(writer, "", mx_format_percent(cell.number, column->total).text);
	}
}

static void put_table(CsvWriter *writer, const MxTable *table, const MxOutput *output)
{
	if (!output->continued) {
		if (output->slice)
			put_text(writer, "slice");
		put_keys(writer, table);
	}
	for (size_t row = 0; row < table->rows->len && mx_output_is_open(output); row++) {
		if (output->slice)
			put_text(writer, output->slice);
		for (size_t i = 0; i < table->columns->len; i++)
			put_cell(writer, table, row, i);
		end_row(writer);
	}
	if (table->next)
		put_table(writer, table->next, output);
}

void mx_render_csv(const MxTable *table, const MxOutput *output)
{
	put_table(&(CsvWriter){ .file = output->file, .separator = ',' }, table, output);
}

void mx_render_delimited(const MxTable *table, const MxOutput *output)
{
	CsvWriter writer = { .file = output->file,
			     .separator = output->separator,
			     .always_quote = true };

	put_table(&writer, table, output);
}
