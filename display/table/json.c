#include <jansson.h>

#include "display/table/format.h"
#include "display/table/render.h"

static void put_string(FILE *file, const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	json_auto_t *string = json_string(valid);

	/* In ASCII, no character of a name can be one that a terminal obeys. */
	json_dumpf(string, file, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
}

static void put_strings(FILE *file, char *const *texts, size_t count)
{
	fputc('[', file);
	for (size_t i = 0; i < count; i++) {
		fputs(i ? "," : "", file);
		put_string(file, texts[i]);
	}
	fputc(']', file);
}

static void put_member(FILE *file, const MxTable *table, size_t row, size_t index)
{
	const MxColumn *column = mx_table_column(table, index);
	MxCell cell = mx_table_cell(table, row, index);

	put_string(file, column->key);
	fputc(':', file);
	if (mx_table_is_blank(table, row, index) ||
	    (column->type == MX_COLUMN_TEXT && !cell.text)) {
		fputs("null", file);
	} else if (mx_column_is_number(column)) {
		MxNumeral numeral = mx_format_cell(column, cell);

		fputs(*numeral.text ? numeral.text : "null", file);
	} else if (column->type == MX_COLUMN_FLAG) {
		fputs(cell.number ? "true" : "false", file);
	} else if (column->type == MX_COLUMN_TEXT) {
		put_string(file, cell.text);
	} else {
		put_strings(file, cell.lines, g_strv_length(cell.lines));
	}
}

static bool put_rows(const char *key, const MxTable *table, const MxOutput *output)
{
	FILE *file = output->file;
	size_t first = mx_table_name_column(table);

	fputc(',', file);
	put_string(file, key);
	fputs(":[", file);
	for (size_t row = 0; row < table->rows->len; row++) {
		if (!mx_output_is_open(output))
			return false;
		fputs(row ? ",{" : "{", file);
		put_member(file, table, row, first);
		for (size_t i = 0; i < table->columns->len; i++) {
			if (i == first)
				continue;
			fputc(',', file);
			put_member(file, table, row, i);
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
	if (table->sides->len) {
		fputs(",\"sides\":", file);
		put_strings(file, (char **)table->sides->pdata, table->sides->len);
	}
	bool whole = put_rows("rows", table, output);

	while (whole && (table = table->next))
		whole = put_rows(table->report, table, output);
	/* A part is left unclosed, so that no program takes it for the whole report. */
	fputs(whole ? "}\n" : "\n", file);
}
