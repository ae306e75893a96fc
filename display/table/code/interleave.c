#include "display/table/code/interleave.h"

#include <inttypes.h>
#include <string.h>

#include "display/analysis/code/outline.h"
#include "display/analysis/code/pcname.h"

/* How many lines that were passed over, such as comments, are shown before one with code. */
#define CONTEXT_LINES 5
#define INSTRUCTION_WIDTH 32

MxInterleaver mx_interleave_start(MxAnalysis *analysis, MxAnnotated *table, MxPlace start,
				  const char *title)
{
	const MxSource *source = mx_annotated_find_source(table, start);

	mx_annotated_start_part(table, start.function, start.file, source);
	mx_annotated_add_remark(table, MX_ROW_FUNCTION, title);
	if (start.line)
		start.line = mx_first_line(analysis, start, source) - 1;
	return (MxInterleaver){
		analysis,
		table,
		.reached = start,
		.line_width = g_snprintf(NULL, 0, "%u", source ? source->line_count : start.line),
	};
}

static void add_line(MxInterleaver *self, uint32_t index, bool is_inlined)
{
	MxPlaces *places = mx_places(self->analysis);
	MxPlace place = mx_place(places, index);
	const MxSource *source = mx_annotated_find_source(self->table, place);
	MxPlace origin = mx_place(places, mx_place_origin(places, index));
	bool is_own = !is_inlined && place.file == self->reached.file;
	uint32_t line = place.line;

	if (!source || line > source->line_count)
		return;
	if (origin.file != place.file && mx_place_origin(places, index) != self->origin) {
		self->origin = mx_place_origin(places, index);
		mx_annotated_add_source(self->table, (MxCodeRow){ .place = origin },
					mx_annotated_find_source(self->table, origin), true);
	} else if (is_own && line > self->reached.line && !self->origin) {
		place.line -= MIN(line - self->reached.line - 1, CONTEXT_LINES);
	}
	for (; place.line <= line; place.line++)
		mx_annotated_add_source(self->table, (MxCodeRow){ .place = place }, source,
					!is_own);
	if (is_own)
		self->reached.line = MAX(self->reached.line, line);
}

void mx_interleave_add(MxInterleaver *self, MxCodeRow row, uint64_t address, const GArray *places)
{
	uint32_t outermost = g_array_index(places, uint32_t, 0);
	uint32_t innermost = g_array_index(places, uint32_t, places->len - 1);
	MxPlace place = mx_place(mx_places(self->analysis), outermost);
	g_autoptr(GString) text = g_string_new(row.text);
	char line[16] = "?", hexadecimal[20];

	if (place.line) {
		if (outermost != self->outermost)
			add_line(self, outermost, false);
		if (places->len > 1 &&
		    (innermost != self->innermost || outermost != self->outermost))
			add_line(self, innermost, true);
		self->outermost = outermost;
		self->innermost = innermost;
		g_snprintf(line, sizeof(line), "%u", place.line);
	}
	while (places->len > 1 && text->len < INSTRUCTION_WIDTH)
		g_string_append_c(text, ' ');
	mx_append_inlining(text, self->analysis, places);
	g_snprintf(hexadecimal, sizeof(hexadecimal), "%" PRIx64, address);
	row.kind = MX_ROW_INSTRUCTION;
	row.place = mx_place(mx_places(self->analysis), innermost);
	row.address = hexadecimal;
	row.remark = text->str + strlen(row.text);
	mx_annotated_add(self->table, &row, MX_TEXT_INDENT "[%*s] %8s:  %s", self->line_width, line,
			 hexadecimal, text->str);
}
