#include <jansson.h>

#include "display/render/format.h"
#include "display/render/render.h"

static void put_string(FILE *file, const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	json_auto_t *string = json_string(valid);

	/* In ASCII, no character of a name can be one that a terminal obeys. */
	json_dumpf(string, file, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
}

static void put_member(FILE *file, const MxColumn *column, MxCell cell)
{
	put_string(file, column->key);
	fputc(':', file);
	if (mx_column_is_number(column)) {
		fputs(cell.number == MX_NO_NUMBER ? "null"
						  : mx_format_exact(column->type, cell.number).text,
		      file);
	} else if (column->type == MX_COLUMN_FLAG) {
		fputs(cell.number ? "true" : "false", file);
	} else if (column->type == MX_COLUMN_TEXT && !cell.text) {
		fputs("null", file);
	} else if (column->type == MX_COLUMN_TEXT) {
		put_string(file, cell.text);
	} else {
		fputc('[', file);
		for (char **line = cell.lines; *line; line++) {
			fputs(line == cell.lines ? "" : ",", file);
			put_string(file, *line);
		}
		fputc(']', file);
	}
}

static size_t name_column(const MxTable *table)
{
	for (size_t i = 0; i < table->columns->len; i++)
		if (g_str_equal(mx_table_column(table, i)->key, "name"))
			return i;
	return 0;
}

static bool put_rows(const char *key, const MxTable *table, const MxOutput *output)
{
	FILE *file = output->file;
	size_t first = name_column(table);

	fputc(',', file);
	put_string(file, key);
	fputs(":[", file);
	for (size_t row = 0; row < table->rows->len; row++) {
		if (!mx_output_is_open(output))
			return false;
		fputs(row ? ",{" : "{", file);
		put_member(file, mx_table_column(table, first), mx_table_cell(table, row, first));
		for (size_t i = 0; i < table->columns->len; i++) {
			if (i == first)
				continue;
			fputc(',', file);
			put_member(file, mx_table_column(table, i), mx_table_cell(table, row, i));
		}
		fputc('}', file);
	}
	fputc(']', file);
	return true;
}

void mx_render_json(const MxTable *table, const MxOutput *output)
{
	FILE *file = output->file;

	fputs("{\"report\":", file);
	put_string(file, table->report);
	if (output->slice) {
		fputs(",\"slice\":", file);
		put_string(file, output->slice);
	}
	bool whole = put_rows("rows", table, output);

	while (whole && (table = table->next))
		whole = put_rows(table->report, table, output);
	/* A part is left unclosed, so that no program takes it for the whole report. */
	fputs(whole ? "}\n" : "\n", file);
}
