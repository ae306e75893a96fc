#include "display/analysis/code/target.h"

#include <inttypes.h>

#include "display/model/frames.h"
#include "display/symbol/ranges.h"

struct MxTargets {
	MxAnalysis *analysis;
	const MxCodeBody *body;
	MxRanges *codes; /* for generated code: all that its process had while it lived */
};

static bool was_freed_before(const MxCode *code, const MxCode *other)
{
	return code->freed != MX_NEVER && code->freed <= other->installed;
}

MxTargets *mx_targets_new(MxAnalysis *analysis, const MxCodeBody *body)
{
	const MxRecorded *recorded = analysis->profile->recorded;
	MxTargets *targets = g_new(MxTargets, 1);

	*targets = (MxTargets){ analysis, body, mx_ranges_new() };
	for (guint i = 1; body->type == MX_FRAME_GENERATED && i < recorded->codes->len; i++) {
		const MxCode *own = mx_code(recorded, body->owner), *code = mx_code(recorded, i);

		if (code->process == own->process && !was_freed_before(code, own) &&
		    !was_freed_before(own, code))
			mx_ranges_add(targets->codes, code->start, code->start + code->size, i);
	}
	mx_ranges_sort(targets->codes);
	return targets;
}

void mx_targets_free(MxTargets *targets)
{
	g_array_unref(targets->codes);
	g_free(targets);
}

uint64_t mx_body_address(const MxCodeBody *body, uint64_t offset)
{
	const MxExtent *extent = mx_body_extent(body, offset);

	return extent && body->type == MX_FRAME_NATIVE ? extent->address + (offset - extent->offset)
						       : offset;
}

static void append_label(GString *text, const char *name, uint64_t distance)
{
	g_string_append_printf(text, distance ? " <%s+0x%" PRIx64 ">" : " <%s>", name, distance);
}

/* Addresses within a function are short: its parameters are only in the way there. */
static const char *label_of(const MxTargets *targets, const MxSymbol *symbol, bool is_own)
{
	MxNameForm form = targets->analysis->name_form;

	if (form == MX_NAME_MANGLED)
		return symbol->mangled;
	return is_own || form == MX_NAME_SHORT ? symbol->short_name : symbol->long_name;
}

static void append_native(const MxTargets *targets, const MxDisassembled *instruction,
			  GString *text)
{
	const MxCatalog *catalog = targets->analysis->profile->catalog;
	MxModule *module = mx_object(catalog, targets->body->owner)->module;
	uint64_t target = instruction->target;
	bool is_direct = instruction->target_kind == MX_TARGET_DIRECT;
	const MxSymbol *symbol = is_direct ? mx_module_function_at(module, target)
					   : mx_module_import(module, target);
	g_autoptr(GArray) extents = g_array_new(FALSE, FALSE, sizeof(MxExtent));

	if (is_direct)
		g_string_append_printf(text, "%" PRIx64, target);
	if (!symbol)
		return;

	const char *label = label_of(
		targets, symbol, symbol == mx_function(catalog, targets->body->function)->symbol);

	if (!is_direct || target - symbol->address < symbol->size) {
		append_label(text, label, is_direct ? target - symbol->address : 0);
		return;
	}
	mx_module_extents(module, symbol, extents);
	for (guint i = 0; i < extents->len; i++) {
		const MxExtent *extent = &g_array_index(extents, MxExtent, i);
		g_autofree char *piece = mx_piece_name(label, extent);

		if (target - extent->address < mx_cursor_left(&extent->bytes))
			append_label(text, piece, target - extent->address);
	}
}

static void append_generated(const MxTargets *targets, uint64_t target, GString *text)
{
	MxProfile *profile = targets->analysis->profile;
	const MxCode *own = mx_code(profile->recorded, targets->body->owner);
	const MxRange *range = mx_ranges_find(targets->codes, target);

	if (target - own->start < (uint64_t)own->size) {
		g_string_append_printf(text, "%" PRIx64, target - own->start);
		return;
	}
	g_string_append_printf(text, "0x%" PRIx64, target);
	if (!range)
		return;

	MxFrame frame = { .type = MX_FRAME_GENERATED, .owner = range->value };
	g_autofree char *name = mx_analysis_function_name(
		targets->analysis, mx_frame_physical_function(profile, &frame));

	append_label(text, name, target - range->start);
}

char *mx_targets_spell(MxTargets *targets, const MxDisassembled *instruction)
{
	GString *text = g_string_new(instruction->text);

	if (instruction->target_kind && targets->body->type == MX_FRAME_NATIVE)
		append_native(targets, instruction, text);
	else if (instruction->target_kind == MX_TARGET_DIRECT)
		append_generated(targets, instruction->target, text);
	return g_string_free(text, FALSE);
}
