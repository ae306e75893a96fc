#include <string.h>
#include <unistd.h>

#include "display/table/layout.h"

void mx_layout_end_line(GString *line, const MxOutput *output)
{
	size_t length = line->len;

	while (length && line->str[length - 1] == ' ')
		length--;
	g_string_append_c(g_string_truncate(line, length), '\n');
	fwrite(line->str, 1, line->len, output->file);
	g_string_truncate(line, 0);
}

void mx_layout_end_heading(GString *line, const MxOutput *output)
{
	if (mx_output_has_colour(output))
		mx_paint(line, 0, MX_PAINT_HEADING);
	mx_layout_end_line(line, output);
}

void mx_layout_align_right(GString *line, const char *text, size_t width)
{
	for (size_t have = mx_text_width(text); have < width; have++)
		g_string_append_c(line, ' ');
	g_string_append(line, text);
}

static void append_cell(GString *line, const MxTable *table, size_t row, size_t index)
{
	const MxColumn *column = mx_table_column(table, index);
	MxCell cell = mx_table_cell(table, row, index);

	if (mx_table_is_blank(table, row, index))
		return;
	if (column->type == MX_COLUMN_FLAG)
		g_string_append(line, cell.number ? "yes" : "");
	else if (mx_column_is_number(column))
		g_string_append(line, mx_format_shown(table, row, index).text);
	else
		mx_append_printable(line, cell.text ?: "");
	if (mx_table_is_marked(table, row, index))
		g_string_append_c(line, '*');
}

static void append_listed(GString *line, const MxTable *table, size_t row, size_t index)
{
	const MxColumn *column = mx_table_column(table, index);

	if (!column->only_percent)
		append_cell(line, table, row, index);

	MxNumeral share = column->percent ? mx_format_share(table, row, index) : (MxNumeral){ "" };

	if (*share.text)
		g_string_append_printf(line, column->only_percent ? "%s%%" : " %6s%%", share.text);
}

static size_t list_width(const MxTable *table, size_t column)
{
	g_autoptr(GString) text = g_string_new(NULL);
	size_t width = strlen(mx_table_column(table, column)->heading);

	for (size_t row = 0; row < table->rows->len; row++) {
		append_listed(g_string_truncate(text, 0), table, row, column);
		width = MAX(width, mx_text_width(text->str));
	}
	return width;
}

/* Lines 0 and 1 are the headings and their rules. */
static void layout_list(const MxTable *table, const MxOutput *output)
{
	g_autofree size_t *widths = g_new0(size_t, table->columns->len);
	g_autoptr(GString) line = g_string_new(NULL);
	g_autoptr(GString) text = g_string_new(NULL);

	for (size_t i = 0; i < table->columns->len; i++)
		widths[i] = mx_table_column(table, i)->heading ? list_width(table, i) : 0;
	for (size_t at = 0; at < table->rows->len + 2 && mx_output_is_open(output); at++) {
		for (size_t i = 0; i < table->columns->len; i++) {
			const MxColumn *column = mx_table_column(table, i);

			if (!column->heading)
				continue;
			g_string_assign(text, at ? "" : column->heading);
			while (at == 1 && text->len < widths[i])
				g_string_append_c(text, '=');
			if (at > 1)
				append_listed(text, table, at - 2, i);
			if (!mx_column_is_number(column))
				mx_pad_to(text, widths[i]);
			mx_layout_align_right(line, text->str, widths[i]);
			g_string_append_c(line, ' ');
		}
		(at ? mx_layout_end_line : mx_layout_end_heading)(line, output);
	}
}

/* Empty for a field that stands alone. */
static GString *label_field(const MxColumn *column)
{
	GString *label = g_string_new(NULL);

	mx_append_printable(label, column->heading ?: "");
	if (column->side) {
		mx_append_printable(g_string_append(label, " ("), column->side);
		g_string_append_c(label, ')');
	}
	return label;
}

static void start_field(GString *line, const MxColumn *column, size_t width)
{
	g_autoptr(GString) label = label_field(column);

	if (label->len) {
		mx_layout_align_right(line, label->str, width);
		g_string_append(line, ": ");
	}
}

static void put_field(const MxTable *table, size_t row, size_t index, size_t width,
		      const MxOutput *output)
{
	const MxColumn *column = mx_table_column(table, index);
	MxCell cell = mx_table_cell(table, row, index);
	g_autoptr(GString) line = g_string_new(NULL);

	if (column->type == MX_COLUMN_LINES) {
		for (char **text = cell.lines; *text; text++) {
			start_field(line, column, width);
			mx_append_printable(line, *text);
			mx_layout_end_line(line, output);
		}
		return;
	}
	start_field(line, column, width);

	size_t start = line->len;

	append_cell(line, table, row, index);
	if (mx_table_is_marked(table, row, index) && mx_output_has_colour(output))
		mx_paint(line, start, mx_paint_of_cell(table, row, index));
	if (column->percent)
		g_string_append_printf(line, " (%6s%%)",
				       mx_format_percent(cell.number, column->total).text);
	mx_layout_end_line(line, output);
}

static void layout_records(const MxTable *table, const MxOutput *output)
{
	size_t width = 0;

	for (size_t i = 0; i < table->columns->len; i++) {
		g_autoptr(GString) label = label_field(mx_table_column(table, i));

		width = MAX(width, mx_text_width(label->str));
	}
	for (size_t row = 0; row < table->rows->len && mx_output_is_open(output); row++) {
		fputs(row ? "\n" : "", output->file);
		for (size_t i = 0; i < table->columns->len; i++)
			if (mx_table_column(table, i)->heading)
				put_field(table, row, i, width + 2, output);
	}
}

static void layout_lines(const MxTable *table, const MxOutput *output)
{
	g_autoptr(GString) line = g_string_new(NULL);

	for (size_t row = 0; row < table->rows->len && mx_output_is_open(output); row++) {
		for (size_t i = 0; i < table->columns->len; i++)
			if (mx_table_column(table, i)->heading)
				append_cell(line, table, row, i);
		mx_layout_end_line(line, output);
	}
}

static void layout_captions(const MxTable *table, const MxOutput *output)
{
	g_autoptr(GString) line = g_string_new(NULL);

	for (size_t row = 0; row < table->rows->len && mx_output_is_open(output); row++) {
		g_auto(GStrv) texts =
			g_strsplit(mx_table_style(table, row)->captions_above ?: "", "\n", -1);

		for (char **text = texts; *text; text++) {
			mx_append_printable(line, *text);
			mx_layout_end_line(line, output);
		}
	}
}

static void put_introduction(const MxTable *table, const MxOutput *output)
{
	g_autoptr(GString) line = g_string_new(NULL);

	if (table->title) {
		mx_append_printable(line, table->title);
		mx_layout_end_heading(line, output);
	}
	for (guint i = 0; i < table->preamble->len; i++) {
		mx_append_printable(line, table->preamble->pdata[i]);
		mx_layout_end_line(line, output);
	}
	if (table->title || table->preamble->len)
		mx_layout_end_line(line, output);
}

static void put_paragraph(const char *text, const MxOutput *output)
{
	g_autoptr(GString) line = g_string_new(NULL);

	if (!text)
		return;
	mx_append_printable(line, text);
	mx_layout_end_line(line, output);
	mx_layout_end_line(line, output);
}

void mx_render_text(const MxTable *table, const MxOutput *output)
{
	static const MxRenderer layouts[] = {
		[MX_LAYOUT_METRICS] = mx_layout_metrics, [MX_LAYOUT_LIST] = layout_list,
		[MX_LAYOUT_RECORDS] = layout_records,    [MX_LAYOUT_LINES] = layout_lines,
		[MX_LAYOUT_CAPTIONS] = layout_captions,
	};
	g_autoptr(GString) line = g_string_new(NULL);

	if (output->slice) {
		mx_append_printable(g_string_append(line, "==== "), output->slice);
		mx_layout_end_heading(line, output);
	}
	for (const MxTable *section = table; section; section = section->next) {
		if (section != table && !section->rows->len)
			continue;
		put_introduction(section, output);
		layouts[section->layout](section, output);
		if (section->layout != MX_LAYOUT_LINES && section->layout != MX_LAYOUT_CAPTIONS)
			mx_layout_end_line(line, output);
		put_paragraph(section->legend, output);
		put_paragraph(mx_table_explain_marks(section), output);
	}
}

bool mx_output_has_colour(const MxOutput *output)
{
	const char *refused = g_getenv("NO_COLOR"), *terminal = g_getenv("TERM");

	if ((refused && *refused) || !terminal || !*terminal || g_str_equal(terminal, "dumb"))
		return false;
	return output->paged || isatty(fileno(output->file));
}

MxPaint mx_paint_of_cell(const MxTable *table, size_t row, size_t column)
{
	if (!mx_table_is_marked(table, row, column))
		return MX_PAINT_NONE;
	return mx_table_cell(table, row, column + MX_PART_DELTA).number > 0 ? MX_PAINT_GROWN
									    : MX_PAINT_SHRUNK;
}

void mx_paint(GString *line, size_t start, MxPaint paint)
{
	static const char *const codes[] = {
		[MX_PAINT_HEADING] = "\033[1m",
		[MX_PAINT_HOT] = "\033[33m",
		[MX_PAINT_GROWN] = "\033[31m",
		[MX_PAINT_SHRUNK] = "\033[32m",
	};
	size_t end = line->len;

	while (end > start && line->str[end - 1] == ' ')
		end--;
	if (paint == MX_PAINT_NONE || end <= start)
		return;
	g_string_insert(line, (gssize)end, "\033[0m");
	g_string_insert(line, (gssize)start, codes[paint]);
}
