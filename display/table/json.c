#include "display/table/json.h"

#include "common/base/text.h"
#include "display/table/format.h"

/* In ASCII, no character of a name can be one that a terminal obeys. */
#define STYLE (JSON_ENCODE_ANY | JSON_COMPACT | JSON_ENSURE_ASCII)

json_t *mx_json_text(const char *text)
{
	g_autofree char *printable = mx_text_printable(text);

	return json_string(printable);
}

void mx_json_put(FILE *file, json_t *value)
{
	json_dumpf(value, file, STYLE);
	json_decref(value);
}

void mx_json_open(FILE *file, json_t *object)
{
	fputc('{', file);
	json_dumpf(object, file, STYLE | JSON_EMBED);
	json_decref(object);
}

void mx_json_put_element(FILE *file, size_t index, int64_t number)
{
	if (index)
		fputc_unlocked(',', file);
	fputs_unlocked(mx_format_exact(MX_COLUMN_INTEGER, number).text, file);
}

typedef struct {
	const MxOutput *output;
	bool for_page;
} TableWriter;

static void put_text(const TableWriter *self, const char *text)
{
	g_autofree char *valid =
		self->for_page ? mx_text_printable(text) : g_utf8_make_valid(text, -1);

	mx_json_put(self->output->file, json_string(valid));
}

static void put_texts(const TableWriter *self, char *const *texts, size_t count)
{
	fputc('[', self->output->file);
	for (size_t i = 0; i < count; i++) {
		fputs(i ? "," : "", self->output->file);
		put_text(self, texts[i]);
	}
	fputc(']', self->output->file);
}

static void put_key(const TableWriter *self, char before, const char *key)
{
	fputc(before, self->output->file);
	put_text(self, key);
	fputc(':', self->output->file);
}

static void put_cell(const TableWriter *self, const MxTable *table, size_t row, size_t index)
{
	MxColumn column = *mx_table_column(table, index);
	MxCell cell = mx_table_cell(table, row, index);
	FILE *file = self->output->file;

	if (self->for_page && column.type == MX_COLUMN_SECONDS)
		column.type = MX_COLUMN_INTEGER;
	if (mx_table_is_blank(table, row, index) || (column.type == MX_COLUMN_TEXT && !cell.text)) {
		fputs("null", file);
	} else if (mx_column_is_number(&column)) {
		MxNumeral numeral = mx_format_cell(&column, cell);

		fputs(*numeral.text ? numeral.text : "null", file);
	} else if (column.type == MX_COLUMN_FLAG) {
		fputs(cell.number ? "true" : "false", file);
	} else if (column.type == MX_COLUMN_TEXT) {
		put_text(self, cell.text);
	} else {
		put_texts(self, cell.lines, g_strv_length(cell.lines));
	}
}

static void put_row(const TableWriter *self, const MxTable *table, size_t row)
{
	size_t first = mx_table_name_column(table);

	put_key(self, '{', mx_table_column(table, first)->key);
	put_cell(self, table, row, first);
	for (size_t i = 0; i < table->columns->len; i++) {
		if (i == first)
			continue;
		put_key(self, ',', mx_table_column(table, i)->key);
		put_cell(self, table, row, i);
	}
	fputc('}', self->output->file);
}

/* A part is left unclosed, so that no program takes it for the whole report. */
static void put_sections(const TableWriter *self, char before, const MxTable *table)
{
	FILE *file = self->output->file;

	put_key(self, before, "rows");
	for (; table; table = table->next) {
		fputc('[', file);
		for (size_t row = 0; row < table->rows->len; row++) {
			if (!mx_output_is_open(self->output))
				return;
			fputs(row ? "," : "", file);
			put_row(self, table, row);
		}
		fputc(']', file);
		if (table->next)
			put_key(self, ',', table->next->report);
	}
	fputc('}', file);
}

void mx_render_json(const MxTable *table, const MxOutput *output)
{
	TableWriter self = { .output = output };

	put_key(&self, '{', "report");
	put_text(&self, table->report);
	if (output->slice) {
		put_key(&self, ',', "slice");
		put_text(&self, output->slice);
	}
	if (table->sides->len) {
		put_key(&self, ',', "sides");
		put_texts(&self, (char **)table->sides->pdata, table->sides->len);
	}
	put_sections(&self, ',', table);
	fputc('\n', output->file);
}

json_t *mx_json_of_table(const MxTable *table)
{
	g_autofree char *text = NULL;
	size_t size = 0;
	MxOutput output = { .file = open_memstream(&text, &size) };

	if (!output.file)
		g_error("out of memory");
	put_sections(&(TableWriter){ &output, .for_page = true }, '{', table);
	fclose(output.file);
	return json_loadb(text, size, 0, NULL);
}
