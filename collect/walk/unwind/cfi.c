#include "collect/walk/unwind/cfi.h"

#include <dwarf.h>

#include "collect/arch/arch.h"
#include "collect/walk/unwind/expression.h"
#include "collect/walk/unwind/go.h"
#include "common/elf/debuglink.h"
#include "common/elf/dwarf.h"
#include "common/elf/minidebug.h"

#define MAX_ROWS 256

typedef enum {
	AT_OFFSET,     /* saved at the CFA plus @offset */
	IS_OFFSET,     /* equal to @base, or to the CFA if that is MX_REG_COUNT, plus @offset */
	AT_EXPRESSION, /* saved where @ops say */
	IS_EXPRESSION,
} How;

typedef struct {
	uint8_t number;
	uint8_t how;
	uint8_t base;
	uint8_t op_count;
	int32_t offset;
	const Dwarf_Op *ops; /* libdw keeps them */
} Location;

struct MxCfiRule {
	MxGoRule go;
	Location cfa;
	bool is_go; /* it has only @go, which is otherwise not used */
	bool outermost;
	bool signal_frame;
	uint8_t count;
	Location changed[]; /* the registers that differ in the caller */
};

struct MxCfi {
	const MxImage *image;
	const char *path;
	Dwarf_CFI *eh_frame;
	MxGoTable go;
	/* Sought when nothing else has an answer. */
	bool debug_frame_was_sought;
	MxImage *debug_file;
	MxDwarf debug_frame;
	GHashTable *rules;    /* by offset */
	GHashTable *distinct; /* GBytes: those rules, of which most are alike */
	GHashTable *depths;   /* one more than each frame's, by offset */
};

MxCfi *mx_cfi_new(const MxImage *image, const char *path)
{
	MxCfi *cfi = g_new0(MxCfi, 1);

	cfi->image = image;
	cfi->path = path;
	cfi->eh_frame = dwarf_getcfi_elf(image->elf);
	cfi->go = mx_go_table_find(image);
	cfi->rules = g_hash_table_new(NULL, NULL);
	cfi->distinct = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
					      (GDestroyNotify)g_bytes_unref, NULL);
	cfi->depths = g_hash_table_new(NULL, NULL);
	return cfi;
}

void mx_cfi_free(MxCfi *cfi)
{
	if (!cfi)
		return;
	g_hash_table_unref(cfi->rules);
	g_hash_table_unref(cfi->distinct);
	g_hash_table_unref(cfi->depths);
	dwarf_cfi_end(cfi->eh_frame);
	mx_dwarf_clear(&cfi->debug_frame);
	mx_image_free(cfi->debug_file);
	g_free(cfi);
}

/* libdw spells every rule as an expression. The common ones need no evaluator. */
static Location locate(const Dwarf_Op *ops, size_t count, bool is_value)
{
	if (count && ops[count - 1].atom == DW_OP_stack_value) {
		is_value = true;
		count--;
	}
	if (count == 1 && (ops->atom == DW_OP_regx || (ops->atom == DW_OP_bregx && is_value)))
		return (Location){ .how = IS_OFFSET,
				   .base = ops->number < MX_REG_COUNT ? ops->number : UINT8_MAX,
				   .offset = ops->atom == DW_OP_bregx ? (int32_t)ops->number2 : 0 };
	if (count && ops->atom == DW_OP_call_frame_cfa &&
	    (count == 1 || (count == 2 && ops[1].atom == DW_OP_plus_uconst)))
		return (Location){ .how = is_value ? IS_OFFSET : AT_OFFSET,
				   .base = MX_REG_COUNT,
				   .offset = count == 2 ? (int32_t)ops[1].number : 0 };
	return (Location){ .how = is_value ? IS_EXPRESSION : AT_EXPRESSION,
			   .op_count = count <= UINT8_MAX ? count : 0,
			   .ops = ops };
}

/* The one rule with these @bytes, which it takes. */
static const MxCfiRule *intern(MxCfi *cfi, GBytes *bytes)
{
	g_autoptr(GBytes) own = bytes;
	GBytes *known = g_hash_table_lookup(cfi->distinct, own);

	if (!known)
		g_hash_table_add(cfi->distinct, known = g_bytes_ref(own));
	return g_bytes_get_data(known, NULL);
}

static const MxCfiRule *make_rule(MxCfi *cfi, Dwarf_Frame *frame)
{
	MxCfiRule *rule = g_alloca0(sizeof(*rule) + MX_REG_COUNT * sizeof(Location));
	Dwarf_Op room[3], *ops;
	size_t count;

	if (dwarf_frame_info(frame, NULL, NULL, &rule->signal_frame) != MX_REG_RETURN_ADDRESS ||
	    dwarf_frame_cfa(frame, &ops, &count) < 0)
		return NULL;
	rule->cfa = locate(ops, count, true);
	for (int number = 0; number < MX_REG_COUNT; number++) {
		if (dwarf_frame_register(frame, number, room, &ops, &count) < 0)
			return NULL;
		if (count) {
			rule->changed[rule->count] = locate(ops, count, false);
			rule->changed[rule->count++].number = number;
		} else if (number == MX_REG_PC) {
			rule->outermost = true;
		}
	}
	return intern(cfi, g_bytes_new(rule, sizeof(*rule) + rule->count * sizeof(Location)));
}

static void open_debug_frame(MxCfi *cfi)
{
	MxSection section = mx_debug_section(cfi->image, MX_DEBUG_FRAME, "");

	cfi->debug_frame_was_sought = true;
	if (!section.size)
		cfi->debug_file =
			mx_debug_file_find(cfi->image, cfi->path) ?: mx_mini_debug_file(cfi->image);
	if (cfi->debug_file)
		section = mx_debug_section(cfi->debug_file, MX_DEBUG_FRAME, "");
	cfi->debug_frame.sections[MX_DEBUG_FRAME] = mx_section_read(section);
	mx_dwarf_begin(&cfi->debug_frame);
}

/* NULL if there is none. Free with free(). */
static Dwarf_Frame *find_row(MxCfi *cfi, uint64_t address)
{
	Dwarf_Frame *frame;

	if (dwarf_cfi_addrframe(cfi->eh_frame, address, &frame) == 0)
		return frame;
	if (!cfi->debug_frame_was_sought)
		open_debug_frame(cfi);
	return dwarf_cfi_addrframe(dwarf_getcfi(cfi->debug_frame.dwarf), address, &frame) ? NULL
											  : frame;
}

static const MxCfiRule *make_go_rule(MxCfi *cfi, MxGoRule go)
{
	MxCfiRule *rule = g_new0(MxCfiRule, 1);

	rule->go = go;
	rule->is_go = true;
	return intern(cfi, g_bytes_new_take(rule, sizeof(*rule)));
}

static const MxCfiRule *read_rule(MxCfi *cfi, uint64_t offset)
{
	uint64_t address;
	MxGoRule go;

	if (cfi->image->machine != MX_ELF_MACHINE ||
	    !mx_image_address_of(cfi->image, offset, &address))
		return NULL;
	if (mx_go_rule_at(&cfi->go, address, &go))
		return make_go_rule(cfi, go);

	g_autofree Dwarf_Frame *frame = find_row(cfi, address);

	return frame ? make_rule(cfi, frame) : NULL;
}

const MxCfiRule *mx_cfi_find(MxCfi *cfi, uint64_t offset)
{
	void *key = GSIZE_TO_POINTER(offset), *rule;

	if (!g_hash_table_lookup_extended(cfi->rules, key, NULL, &rule)) {
		rule = (void *)read_rule(cfi, offset);
		g_hash_table_insert(cfi->rules, key, rule);
	}
	return rule;
}

const MxCfiRule *mx_cfi_known(const MxCfi *cfi, uint64_t offset)
{
	return cfi ? g_hash_table_lookup(cfi->rules, GSIZE_TO_POINTER(offset)) : NULL;
}

bool mx_cfi_is_linked(const MxCfiRule *rule)
{
	return rule->cfa.how == IS_OFFSET && rule->cfa.base == MX_REG_FP &&
	       rule->cfa.offset == 2 * MX_WORD;
}

bool mx_cfi_raises(const MxCfiRule *rule)
{
	return rule->count > 1 && rule->changed[0].number == MX_REG_EXCEPTION &&
	       rule->changed[1].number == MX_REG_EXCEPTION + 1;
}

/* Goes back through the rows to the one in which only the frame pointer has been pushed. */
static uint64_t read_frame_depth(MxCfi *cfi, uint64_t address)
{
	for (int row = 0; row < MAX_ROWS; row++, address--) {
		g_autofree Dwarf_Frame *frame = find_row(cfi, address);
		MxCursor code;
		Dwarf_Op *ops;
		size_t count;

		if (!frame || dwarf_frame_info(frame, &address, NULL, NULL) < 0 ||
		    dwarf_frame_cfa(frame, &ops, &count) < 0)
			break;

		Location cfa = locate(ops, count, true);

		if (cfa.how == IS_OFFSET && cfa.base == MX_REG_SP && cfa.offset == 2 * MX_WORD)
			return mx_image_bytes_at(cfi->image, address, &code)
				       ? mx_arch_prologue_depth(code)
				       : 0;
	}
	return 0;
}

uint64_t mx_cfi_frame_depth(MxCfi *cfi, uint64_t offset)
{
	uint64_t depth =
		GPOINTER_TO_SIZE(g_hash_table_lookup(cfi->depths, GSIZE_TO_POINTER(offset)));
	uint64_t address;

	if (depth)
		return depth - 1;
	if (mx_image_address_of(cfi->image, offset, &address))
		depth = read_frame_depth(cfi, address);
	g_hash_table_insert(cfi->depths, GSIZE_TO_POINTER(offset), GSIZE_TO_POINTER(depth + 1));
	return depth;
}

static bool compute(const Location *location, const MxWalk *walk, uint64_t cfa, uint64_t *value)
{
	if (location->how == AT_EXPRESSION || location->how == IS_EXPRESSION)
		return mx_expression_evaluate(location->ops, location->op_count, walk, cfa, value);
	*value = cfa;
	if (location->base != MX_REG_COUNT &&
	    !mx_registers_get(&walk->registers, location->base, value))
		return false;
	*value += location->offset;
	return true;
}

static bool recover(const Location *location, const MxWalk *walk, uint64_t cfa, uint64_t *value)
{
	if (!compute(location, walk, cfa, value))
		return false;
	if (location->how == IS_OFFSET || location->how == IS_EXPRESSION)
		return true;
	/* Compilers leave the rule in place after an epilogue has popped the register. */
	if (location->number != MX_REG_PC && walk->interrupted && *value < mx_walk_sp(walk))
		return mx_registers_get(&walk->registers, location->number, value);
	return mx_stack_read(walk->stack, *value, value);
}

MxWalkStep mx_cfi_apply(const MxCfiRule *rule, const MxWalk *callee, MxWalk *walk)
{
	uint64_t cfa, value;

	if (rule->is_go)
		return mx_go_rule_apply(&rule->go, walk);
	if (rule->outermost)
		return MX_STEP_ROOT;
	if (!compute(&rule->cfa, callee, 0, &cfa))
		return MX_STEP_LOST;
	mx_registers_set(&walk->registers, MX_REG_SP, cfa);
	for (const Location *location = rule->changed; location < rule->changed + rule->count;
	     location++) {
		if (recover(location, callee, cfa, &value))
			mx_registers_set(&walk->registers, location->number, value);
		else if (location->number == MX_REG_PC || location->number == MX_REG_SP)
			return MX_STEP_LOST;
		else
			mx_registers_forget(&walk->registers, location->number);
	}
	walk->called_method = false;
	walk->interrupted = rule->signal_frame;
	return MX_STEP_CALLER;
}
