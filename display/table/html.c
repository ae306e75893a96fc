/* HTML lets a page go without its closing tags, so each report can add to it. */
#include <fcntl.h>
#include <sys/stat.h>

#include "common/base/text.h"
#include "display/table/format.h"
#include "display/table/layout.h"

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width\">\n<title>mx display</title>\n"
	"<style>\n"
	":root { color-scheme: light dark; font-family: sans-serif }\n"
	"h1 { font-size: 1.3em } h2 { font-size: 1.1em }\n"
	"table { border-collapse: collapse; margin-bottom: 1em }\n"
	"th, td { padding: .1em .6em; text-align: left; vertical-align: top }\n"
	"td { font-family: monospace; white-space: pre }\n"
	"tbody { border-top: 1px solid #888 } tbody tr:hover { background: #8882 }\n"
	".number { text-align: right } .self { font-weight: bold } .hot { background: #fb04 }\n"
	".grown { color: #d33; font-weight: bold } .shrunk { color: #293; font-weight: bold }\n"
	"</style>\n</head>\n<body>\n";

static void put_text(FILE *file, const char *text)
{
	g_autofree char *printable = mx_text_printable(text);
	g_autofree char *escaped = g_markup_escape_text(printable, -1);

	fputs(escaped, file);
}

static void put_element(FILE *file, const char *tag, const char *text)
{
	if (!text)
		return;
	fprintf(file, "<%s>", tag);
	put_text(file, text);
	fprintf(file, "</%s>\n", tag);
}

static void put_heading(FILE *file, const MxColumn *column, const char *scope, const char *unit)
{
	fprintf(file, "<th scope=\"%s\"%s>", scope,
		mx_column_is_number(column) && g_str_equal(scope, "col") ? " class=\"number\""
									 : "");
	if (column->side) {
		put_text(file, column->side);
		fputs("<br>", file);
	}
	put_text(file, column->heading);
	fprintf(file, *unit ? " (%s)</th>" : "%s</th>", unit);
}

static void put_words(FILE *file, const MxColumn *column, MxCell cell)
{
	if (column->type == MX_COLUMN_FLAG)
		fputs(cell.number ? "yes" : "", file);
	else if (column->type == MX_COLUMN_TEXT)
		put_text(file, cell.text ?: "");
	else if (column->type == MX_COLUMN_LINES)
		for (char **line = cell.lines; *line; line++) {
			fputs(line == cell.lines ? "" : "<br>", file);
			put_text(file, *line);
		}
}

static void put_value(FILE *file, const MxTable *table, size_t row, size_t index)
{
	static const char *const classes[] = {
		[MX_PAINT_NONE] = "", [MX_PAINT_GROWN] = " grown", [MX_PAINT_SHRUNK] = " shrunk"
	};
	const MxColumn *column = mx_table_column(table, index);
	uint32_t level = mx_table_style(table, row)->level;

	if (mx_column_is_number(column))
		fprintf(file, "<td class=\"number%s\">%s%s",
			classes[mx_paint_of_cell(table, row, index)],
			mx_format_shown(table, row, index).text,
			mx_table_is_marked(table, row, index) ? "*" : "");
	else if (level > 1 && index == mx_table_name_column(table))
		fprintf(file, "<td style=\"padding-left: %uem\">", level);
	else
		fputs("<td>", file);
	if (!mx_table_is_blank(table, row, index))
		put_words(file, column, mx_table_cell(table, row, index));
	fputs("</td>", file);
}

static void put_share(FILE *file, const MxTable *table, size_t row, size_t index)
{
	fprintf(file, "<td class=\"number\">%s</td>", mx_format_share(table, row, index).text);
}

static void put_record(FILE *file, const MxTable *table, size_t row)
{
	fputs("<table>\n", file);
	for (size_t i = 0; i < table->columns->len; i++) {
		const MxColumn *column = mx_table_column(table, i);

		if (!column->heading)
			continue;
		fputs("<tr>", file);
		put_heading(file, column, "row", "");
		put_value(file, table, row, i);
		if (column->percent)
			fprintf(file, "<td class=\"number\">%s%%</td>",
				mx_format_share(table, row, i).text);
		else
			fputs("<td></td>", file);
		fputs("</tr>\n", file);
	}
	fputs("</table>\n", file);
}

/* Returns the number of cells. */
static unsigned put_headings(FILE *file, const MxTable *table)
{
	unsigned count = 0;

	fputs("<thead><tr>", file);
	for (size_t i = 0; i < table->columns->len; i++) {
		const MxColumn *column = mx_table_column(table, i);

		if (!column->heading)
			continue;
		if (!column->only_percent)
			put_heading(file, column, "col", mx_format_unit(column));
		if (column->percent)
			put_heading(file, column, "col", "%");
		count += !column->only_percent + column->percent;
	}
	fputs("</tr></thead>\n", file);
	return count;
}

static void put_captions(FILE *file, const char *captions, unsigned span)
{
	g_auto(GStrv) lines = g_strsplit(captions ?: "", "\n", -1);

	for (char **line = lines; *line; line++) {
		fprintf(file, "<tr><th colspan=\"%u\">", span);
		put_text(file, *line);
		fputs("</th></tr>\n", file);
	}
}

static void put_rows(const MxTable *table, const MxOutput *output)
{
	FILE *file = output->file;

	fputs("<table>\n", file);

	unsigned span = put_headings(file, table);

	fputs("<tbody>\n", file);
	for (size_t row = 0; row < table->rows->len && mx_output_is_open(output); row++) {
		const MxRowStyle *style = mx_table_style(table, row);

		fputs(row && style->starts_block ? "</tbody>\n<tbody>\n" : "", file);
		put_captions(file,
			     table->layout == MX_LAYOUT_CAPTIONS ? NULL : style->captions_above,
			     span);
		fputs(style->hot       ? "<tr class=\"hot\">"
		      : style->starred ? "<tr class=\"self\">"
				       : "<tr>",
		      file);
		for (size_t i = 0; i < table->columns->len; i++) {
			const MxColumn *column = mx_table_column(table, i);

			if (column->heading && !column->only_percent)
				put_value(file, table, row, i);
			if (column->heading && column->percent)
				put_share(file, table, row, i);
		}
		fputs("</tr>\n", file);
		put_captions(file, style->captions_below, span);
	}
	fputs("</tbody>\n</table>\n", file);
}

static bool continues_file(FILE *file)
{
	struct stat status;

	return fstat(fileno(file), &status) == 0 && status.st_size > 0 &&
	       fcntl(fileno(file), F_GETFL) & O_APPEND;
}

void mx_render_html(const MxTable *table, const MxOutput *output)
{
	FILE *file = output->file;

	if (!output->begun && !continues_file(file))
		fputs(head, file);
	put_element(file, "h1", output->slice);
	for (const MxTable *section = table; section; section = section->next) {
		if (section != table && !section->rows->len)
			continue;
		put_element(file, "h2", section->title ?: section->report);
		for (guint i = 0; i < section->preamble->len; i++)
			put_element(file, "p", section->preamble->pdata[i]);
		if (section->layout != MX_LAYOUT_RECORDS)
			put_rows(section, output);
		else
			for (size_t i = 0; i < section->rows->len && mx_output_is_open(output); i++)
				put_record(file, section, i);
		put_element(file, "p", section->legend);
		put_element(file, "p", mx_table_explain_marks(section));
	}
}
