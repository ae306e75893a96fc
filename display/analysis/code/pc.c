#include "display/analysis/code/pc.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
	MxPc pc;
	uint32_t index;
} PcEntry;

struct MxPcs {
	MxAnalysis *analysis;
	GPtrArray *entries;
	GHashTable *known; /* the same, as a set */
	MxView *views[MX_VIEW_MODES];
};

static guint hash_pc(const void *key)
{
	const MxPc *pc = key;

	return ((g_direct_hash(pc->body) + pc->place) * 31 + pc->function) * 65599 + pc->offset;
}

static gboolean is_same_pc(const void *a, const void *b)
{
	const MxPc *one = a, *other = b;

	return one->kind == other->kind && one->function == other->function &&
	       one->body == other->body && one->offset == other->offset &&
	       one->place == other->place;
}

static uint32_t intern(MxPcs *pcs, MxPc pc)
{
	PcEntry *entry = g_hash_table_lookup(pcs->known, &pc);

	if (!entry) {
		entry = g_memdup2(&(PcEntry){ pc, pcs->entries->len }, sizeof(*entry));
		g_ptr_array_add(pcs->entries, entry);
		g_hash_table_add(pcs->known, entry);
	}
	return entry->index;
}

static void *new_pcs(MxAnalysis *analysis)
{
	MxPcs *pcs = g_new0(MxPcs, 1);

	pcs->analysis = analysis;
	pcs->entries = g_ptr_array_new_with_free_func(g_free);
	pcs->known = g_hash_table_new(hash_pc, is_same_pc);
	intern(pcs, (MxPc){ .function = MX_FUNCTION_TOTAL });
	return pcs;
}

static void free_pcs(void *state)
{
	MxPcs *pcs = state;

	for (int mode = 0; mode < MX_VIEW_MODES; mode++)
		g_clear_pointer(&pcs->views[mode], mx_view_free);
	g_hash_table_unref(pcs->known);
	g_ptr_array_unref(pcs->entries);
	g_free(pcs);
}

MxPcs *mx_pcs(MxAnalysis *analysis)
{
	static const MxAttachment attachment = { .create = new_pcs, .free = free_pcs };

	return mx_analysis_attached(analysis, &attachment);
}

uint32_t mx_pcs_count(const MxPcs *pcs)
{
	return pcs->entries->len;
}

const MxPc *mx_pc(const MxPcs *pcs, uint32_t pc)
{
	return pcs->entries->pdata[pc];
}

uint32_t mx_pcs_find(const MxPcs *pcs, const MxCodeBody *body, uint64_t offset)
{
	MxPc pc = { MX_PC_MACHINE, body->function, body, .offset = offset };
	const PcEntry *entry = g_hash_table_lookup(pcs->known, &pc);

	return entry ? entry->index : 0;
}

static bool is_interpreted(const MxRecorded *recorded, const MxFrame *frame)
{
	if (frame->type != MX_FRAME_GENERATED)
		return false;

	MxCodeType type = mx_code(recorded, frame->owner)->type;

	return !frame->owner || type == MX_CODE_INTERPRETER || type == MX_CODE_BYTECODE;
}

static void find_bytecodes(MxPcs *pcs, const MxFrame *frame, uint32_t *items, uint32_t count)
{
	const MxRecorded *recorded = pcs->analysis->profile->recorded;
	g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	mx_frame_places(mx_places(pcs->analysis), frame, places);
	for (uint32_t at = frame->scope; count--; at = mx_scope(recorded, at)->parent)
		items[count] =
			intern(pcs, (MxPc){ MX_PC_BYTECODE, items[count],
					    .offset = MAX(mx_scope(recorded, at)->position, 0),
					    .place = g_array_index(places, uint32_t, count) });
}

static MxPc physical_pc(MxAnalysis *analysis, const MxFrame *frame, uint32_t function)
{
	const MxRecorded *recorded = analysis->profile->recorded;

	if (frame && frame->type == MX_FRAME_KERNEL && frame->owner) {
		uint64_t start =
			g_array_index(recorded->kernel_symbols, MxKernelSymbolRecord, frame->owner)
				.start;

		return (MxPc){ MX_PC_KERNEL, function, .offset = frame->offset - start };
	}
	const MxCodeBody *body = frame && !is_interpreted(recorded, frame)
					 ? mx_body_of_frame(analysis, frame)
					 : NULL;

	if (!body)
		return (MxPc){ MX_PC_NONE, .function = function };
	return (MxPc){ MX_PC_MACHINE, body->function, body,
		       mx_body_instruction(body, frame->offset), .scope = frame->scope };
}

/* The functions of a physical frame all get its instruction, which then counts once. */
static void find_pcs(const MxFrame *frame, uint32_t *items, uint32_t count, void *context)
{
	MxPcs *pcs = context;
	uint32_t pc = intern(pcs, physical_pc(pcs->analysis, frame, *items));

	while (count--)
		items[count] = pc;
}

static void find_pcs_or_bytecodes(const MxFrame *frame, uint32_t *items, uint32_t count,
				  void *context)
{
	MxPcs *pcs = context;

	if (frame && frame->scope && is_interpreted(pcs->analysis->profile->recorded, frame))
		find_bytecodes(pcs, frame, items, count);
	else
		find_pcs(frame, items, count, pcs);
}

MxView *mx_pcs_view(MxPcs *pcs)
{
	MxViewMode mode = pcs->analysis->mode;

	return mx_view_refine(&pcs->views[mode], mx_analysis_view(pcs->analysis, mode),
			      mode == MX_VIEW_MACHINE ? find_pcs : find_pcs_or_bytecodes, pcs);
}

uint64_t mx_pc_displacement(const MxPc *pc)
{
	const MxExtent *extent = pc->body ? mx_body_extent(pc->body, pc->offset) : NULL;

	return pc->offset - (extent ? extent->offset : 0);
}

void mx_pc_places(MxAnalysis *analysis, const MxPc *pc, GArray *found)
{
	MxPlaces *places = mx_places(analysis);

	g_array_set_size(found, 0);
	if (pc->body) {
		MxFrame frame = { (int64_t)pc->offset, pc->body->type, pc->body->owner, pc->scope };

		mx_frame_places(places, &frame, found);
	} else {
		uint32_t place =
			pc->place ?: mx_place_intern(places, (MxPlace){ pc->function, 0, "" });

		g_array_append_val(found, place);
	}
}

/* Leaves out the arguments of templates, which would fill the line. */
static void append_brief_name(GString *text, const char *name)
{
	size_t start = text->len;
	int depth = 0;

	for (const char *at = name; *at && depth >= 0; at++) {
		size_t symbol = 0;

		if (g_str_has_prefix(at, "operator"))
			symbol = strlen("operator") + strspn(at + strlen("operator"), "<=>-");
		if (symbol && !depth)
			g_string_append_len(text, at, (gssize)symbol);
		if (symbol)
			at += symbol - 1;
		else if (*at == '<')
			g_string_append(text, depth++ ? "" : "<...>");
		else if (*at == '>')
			depth--;
		else if (!depth)
			g_string_append_c(text, *at);
	}
	if (depth)
		g_string_append(g_string_truncate(text, start), name);
}

void mx_append_inlining(GString *text, MxAnalysis *analysis, const GArray *places)
{
	MxCatalog *catalog = analysis->profile->catalog;

	for (guint i = 1; i < places->len; i++) {
		MxPlace place = mx_place(mx_places(analysis), g_array_index(places, uint32_t, i));
		const char *name = mx_function_name(catalog, place.function, MX_NAME_SHORT);

		g_string_append(text, " <-- ");
		if (mx_function(catalog, place.function)->symbol)
			append_brief_name(text, name);
		else
			g_string_append(text, name);
		if (place.line)
			g_string_append_printf(text, " %s:%u", mx_place_file_name(&place),
					       place.line);
	}
}

static void append_offset(GString *name, const MxProfile *profile, const MxPc *pc)
{
	const MxExtent *extent = pc->body ? mx_body_extent(pc->body, pc->offset) : NULL;
	g_autofree char *version = pc->body ? mx_body_version(profile, pc->body) : NULL;
	const char *part = pc->kind == MX_PC_BYTECODE ? "bytecode" : version;

	/* Without its file, the name of a native function is already that of an offset. */
	if (pc->kind == MX_PC_NONE || (pc->body && pc->body->type == MX_FRAME_NATIVE && !extent))
		return;
	if (extent && extent->piece)
		part = extent->piece;
	if (part)
		g_string_append_printf(name, " [%s]", part);
	g_string_append_printf(name, " + 0x%08" PRIX64, mx_pc_displacement(pc));
}

char *mx_pc_name(MxAnalysis *analysis, const MxPc *pc)
{
	g_autofree char *function = mx_analysis_function_name(analysis, pc->function);
	g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	GString *name = g_string_new(function);

	append_offset(name, analysis->profile, pc);
	mx_pc_places(analysis, pc, places);

	MxPlace outermost = mx_place(mx_places(analysis), g_array_index(places, uint32_t, 0));

	if (outermost.line)
		g_string_append_printf(name, ", line %u in \"%s\"", outermost.line,
				       mx_place_file_name(&outermost));
	mx_append_inlining(name, analysis, places);
	return g_string_free(name, FALSE);
}
