/* The report `disasm`. */
#include <inttypes.h>
#include <string.h>

#include "display/analysis/code/outline.h"
#include "display/analysis/code/pc.h"
#include "display/analysis/code/target.h"
#include "display/query/align.h"
#include "display/table/code/annotated.h"
#include "display/table/code/code.h"

/* Start it with interleave_start(). It owns nothing. */
typedef struct {
	MxAnalysis *analysis;
	MxAnnotated *table;
	MxPlace reached; /* the function's file, and the furthest line of it that was shown */
	uint32_t outermost, innermost; /* the places of the last instruction that had any */
	uint32_t origin;               /* the last place in Cython's source that was shown, or 0 */
	int line_width;
} Interleaver;

/* How many lines that were passed over, such as comments, are shown before one with code. */
#define CONTEXT_LINES 5
#define INSTRUCTION_WIDTH 32

/* Adds the rows that introduce @start's function as @title. Its source is shown from @start. */
static Interleaver interleave_start(MxAnalysis *analysis, MxAnnotated *table, MxPlace start,
				    const char *title)
{
	const MxSource *source = mx_annotated_find_source(table, start);

	mx_annotated_start_part(table, start.function, start.file, source);
	mx_annotated_add_remark(table, MX_ROW_FUNCTION, title);
	if (start.line)
		start.line = mx_first_line(analysis, start, source) - 1;
	return (Interleaver){
		analysis,
		table,
		.reached = start,
		.line_width = g_snprintf(NULL, 0, "%u", source ? source->line_count : start.line),
	};
}

static void add_line(Interleaver *self, uint32_t index, bool is_inlined)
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

/* Adds @row for the instruction at @address, whose @places (uint32_t) are outermost first. */
static void interleave_add(Interleaver *self, MxCodeRow row, uint64_t address, const GArray *places)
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

/* A body, or the sampled offsets of a function without one. */
typedef struct {
	MxPcKind kind;
	uint32_t function;
	const MxCodeBody *body; /* or NULL */
	bool is_own;            /* of the choice, and not only a place where that is inlined */
	GArray *pcs;            /* uint32_t: those of the selection */
} ListedBody;

typedef struct {
	MxAnalysis *analysis;
	MxPcs *pcs;
	const MxCodeChoice *choice;
	const MxFlat *flat;
	const GArray *uses;
	MxAnnotated *table;
	GArray *places; /* scratch space */
} InstructionListing;

static void free_part(void *part)
{
	g_array_unref(((ListedBody *)part)->pcs);
	g_free(part);
}

static bool is_chosen(const InstructionListing *self, uint32_t function)
{
	return mx_code_choice_has(self->choice, mx_align_function(self->analysis, function));
}

/* Adds the row of @pc, which is the instruction @index of the selection, or else that is 0. */
static void add_instruction(InstructionListing *self, Interleaver *interleaver, const MxPc *pc,
			    uint32_t index, const char *text)
{
	MxCodeRow row = { .flat = self->flat,
			  .item = index,
			  .text = text,
			  .is_chosen = is_chosen(self, pc->function) };
	uint64_t address = pc->body ? mx_body_address(pc->body, pc->offset) : pc->offset;

	mx_pc_places(self->analysis, pc, self->places);
	for (guint i = 0; !row.is_chosen && i < self->places->len; i++)
		row.is_chosen = is_chosen(self, mx_place(mx_places(self->analysis),
							 g_array_index(self->places, uint32_t, i))
							.function);
	interleave_add(interleaver, row, address, self->places);
}

static const void *key_of(const MxPc *pc)
{
	/* No body is at an odd address. */
	return pc->body ? (const void *)pc->body : GSIZE_TO_POINTER(2 * (size_t)pc->function + 1);
}

static void add_part(const InstructionListing *self, GPtrArray *parts, GHashTable *known,
		     const MxPc *pc)
{
	if (g_hash_table_contains(known, key_of(pc)))
		return;

	ListedBody part = { pc->kind, pc->function, pc->body, is_chosen(self, pc->function),
			    g_array_new(FALSE, FALSE, sizeof(uint32_t)) };

	g_ptr_array_add(parts, g_memdup2(&part, sizeof(part)));
	g_hash_table_insert(known, (void *)key_of(pc), parts->pdata[parts->len - 1]);
}

/* The choice's own come first, and a method's versions in the order of compiling. */
static int compare_parts(const void *a, const void *b)
{
	const ListedBody *first = *(ListedBody *const *)a, *second = *(ListedBody *const *)b;
	uint32_t one = first->body ? first->body->owner : 0;
	uint32_t other = second->body ? second->body->owner : 0;

	return second->is_own - first->is_own ?: (one > other) - (one < other);
}

static GPtrArray *find_parts(InstructionListing *self)
{
	const GArray *functions = self->choice->functions, *sampled = self->flat->classes;
	g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
	GPtrArray *parts = g_ptr_array_new_with_free_func(free_part);

	for (guint i = 0; i < functions->len; i++) {
		const MxCodeBody *body =
			mx_body_of_function(self->analysis, g_array_index(functions, uint32_t, i));

		if (body && body->extents->len)
			add_part(self, parts, known,
				 &(MxPc){ MX_PC_MACHINE, body->function, .body = body });
	}
	for (guint i = 0; i < self->uses->len; i++) {
		const MxPcUse *use = &g_array_index(self->uses, MxPcUse, i);

		if (is_chosen(self, use->function))
			add_part(self, parts, known, mx_pc(self->pcs, use->pc));
	}
	for (guint i = 0; i < sampled->len; i++) {
		uint32_t pc = g_array_index(sampled, uint32_t, i);
		ListedBody *part = g_hash_table_lookup(known, key_of(mx_pc(self->pcs, pc)));

		if (part)
			g_array_append_val(part->pcs, pc);
	}
	g_ptr_array_sort(parts, compare_parts);
	return parts;
}

static int compare_offsets(const void *a, const void *b, void *pcs)
{
	uint64_t first = mx_pc(pcs, *(const uint32_t *)a)->offset;
	uint64_t second = mx_pc(pcs, *(const uint32_t *)b)->offset;

	return (first > second) - (first < second);
}

static MxPlace first_place(InstructionListing *self, const ListedBody *part)
{
	MxPlace first = mx_declaration_place(self->analysis, part->function);

	for (guint i = 0; !first.line && i < part->pcs->len; i++) {
		mx_pc_places(self->analysis,
			     mx_pc(self->pcs, g_array_index(part->pcs, uint32_t, i)), self->places);
		first = mx_place(mx_places(self->analysis),
				 g_array_index(self->places, uint32_t, 0));
	}
	return first;
}

static Interleaver start_part(InstructionListing *self, const ListedBody *part)
{
	g_autofree char *name = mx_analysis_function_name(self->analysis, part->function);
	g_autofree char *version =
		part->body ? mx_body_version(self->analysis->profile, part->body) : NULL;
	g_autofree char *title =
		g_strjoin(", ", name, part->kind == MX_PC_BYTECODE ? "interpreted" : version, NULL);

	return interleave_start(self->analysis, self->table, first_place(self, part), title);
}

static void add_extent(InstructionListing *self, Interleaver *interleaver, const MxCodeBody *body,
		       const MxExtent *extent)
{
	g_autoptr(MxTargets) targets = mx_targets_new(self->analysis, body);

	if (extent->piece) {
		g_autofree char *name = mx_analysis_function_name(self->analysis, body->function);
		g_autofree char *title = mx_piece_name(name, extent);

		mx_annotated_add_remark(self->table, MX_ROW_FUNCTION, title);
	}
	for (MxCursor code = extent->bytes;
	     mx_cursor_left(&code) && mx_may_continue(self->analysis->interrupt, NULL);) {
		uint64_t distance = code.at - extent->bytes.at, offset = extent->offset + distance;
		MxDisassembled instruction = mx_instruction_read(&code, extent->address + distance);
		g_autofree char *text = mx_targets_spell(targets, &instruction);
		uint32_t sampled = mx_pcs_find(self->pcs, body, offset);
		MxPc other = { MX_PC_MACHINE, body->function, body, .offset = offset };

		add_instruction(self, interleaver, sampled ? mx_pc(self->pcs, sampled) : &other,
				sampled, text);
	}
}

static const char *why_no_code(const InstructionListing *self, const ListedBody *part)
{
	const MxMethodRecord *method =
		mx_function(self->analysis->profile->catalog, part->function)->method;

	if (part->kind == MX_PC_BYTECODE && method && method->runtime == MX_RUNTIME_CPYTHON)
		return "Python has no machine code. These are the sampled offsets in its bytecode, "
		       "which 'python -m dis FILE' lists.";
	if (part->kind == MX_PC_BYTECODE)
		return "These are the sampled offsets in its bytecode, which 'javap -c' lists.";
	return "The experiment does not have its instructions. These are the sampled offsets.";
}

/* Those that no instruction of the part holds, which is all or none unless a file is damaged. */
static void add_offsets(InstructionListing *self, Interleaver *interleaver, const ListedBody *part)
{
	bool is_explained = false;

	for (guint i = 0; i < part->pcs->len; i++) {
		uint32_t index = g_array_index(part->pcs, uint32_t, i);
		const MxPc *pc = mx_pc(self->pcs, index);

		if (pc->body && mx_body_extent(pc->body, pc->offset))
			continue;
		if (!is_explained)
			mx_annotated_add_remark(self->table, MX_ROW_NOTE, why_no_code(self, part));
		is_explained = true;

		g_autofree char *text = pc->kind == MX_PC_BYTECODE
						? g_strdup_printf("bytecode %" PRIu64, pc->offset)
						: g_strdup("?");

		add_instruction(self, interleaver, pc, index, text);
	}
}

static void add_rows(InstructionListing *self, const ListedBody *part)
{
	g_array_sort_with_data(part->pcs, compare_offsets, self->pcs);

	Interleaver interleaver = start_part(self, part);

	for (guint i = 0; part->body && i < part->body->extents->len; i++)
		add_extent(self, &interleaver, part->body,
			   &g_array_index(part->body->extents, MxExtent, i));
	add_offsets(self, &interleaver, part);
}

void mx_list_instructions(MxAnnotated *table, const MxCodeChoice *choice,
			  const MxPcMeasure *measure)
{
	g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	InstructionListing self = { table->analysis, mx_pcs(table->analysis), choice,
				    measure->flat,   measure->uses,           table,
				    places };
	g_autoptr(GPtrArray) parts = find_parts(&self);

	for (guint i = 0; i < parts->len; i++)
		add_rows(&self, parts->pdata[i]);
	if (!parts->len)
		mx_annotated_add_remark(table, MX_ROW_NOTE, "No selected sample is in its code.");
}

MxTable *mx_annotate_instructions(MxAnalysis *analysis, const MxCodeChoice *choice, GError **error)
{
	MxCatalog *catalog = analysis->profile->catalog;
	uint32_t first = g_array_index(choice->functions, uint32_t, 0);
	g_auto(MxPcMeasure) measure = { 0 };
	g_autoptr(MxAnnotated) table = mx_annotated_new(analysis);

	if (mx_function(catalog, first)->object == MX_OBJECT_NONE) {
		mx_fail(error, MX_ERROR_USAGE, "%s has no instructions",
			mx_function_name(catalog, first, MX_NAME_LONG));
		return NULL;
	}
	if (!mx_measure_pcs(analysis, &measure, error))
		return NULL;
	mx_list_instructions(table, choice, &measure);
	return mx_may_continue(analysis->interrupt, error)
		       ? mx_annotated_table(table, measure.tally, MX_ROW_INSTRUCTION)
		       : NULL;
}
