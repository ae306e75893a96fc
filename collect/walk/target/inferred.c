#include "collect/walk/target/inferred.h"

#include "collect/arch/arch.h"
#include "collect/walk/target/code.h"

#define MAX_RULES (1 << 16)

/* Code is read from the file, since the process may be gone. */
typedef struct {
	MxMemory memory;
	MxMapping mapping;
} FileMemory;

/* What a call can run, in bytes from its return address. */
typedef struct {
	int64_t start, end;
} Reach;

static size_t read_file(MxMemory *memory, const struct iovec *ranges, G_GNUC_UNUSED size_t count,
			void *out)
{
	MxCursor bytes = mx_code_at(&((FileMemory *)memory)->mapping, (uint64_t)ranges->iov_base);
	size_t size = MIN(mx_cursor_left(&bytes), ranges->iov_len);

	memcpy(out, bytes.at, size);
	return size;
}

static MxCodeRange open_code(FileMemory *file, const MxMapping *mapping)
{
	*file = (FileMemory){ { .gather = read_file }, *mapping };
	return (MxCodeRange){ &file->memory, mapping->start, mapping->end };
}

static GHashTable *get_table(GHashTable **table)
{
	return *table ?: (*table = g_hash_table_new_full(NULL, NULL, NULL, g_free));
}

/* NULL if the call before @address may lead anywhere. */
static Reach *find_reach(const MxMapping *mapping, uint64_t address)
{
	MxCursor call = mx_code_at(mapping, address - MX_CALL_BYTES);
	FileMemory file;
	MxCodeRange code = open_code(&file, mapping);
	int64_t distance;

	if (mx_cursor_left(&call) < MX_CALL_BYTES || !mx_arch_is_direct_call(call.at, &distance) ||
	    !mx_infer_reach(&code, address + distance))
		return NULL;
	return g_memdup2(&(Reach){ (int64_t)(code.start - address), (int64_t)(code.end - address) },
			 sizeof(Reach));
}

bool mx_inferred_can_call(MxTarget *target, const MxWalk *walk, const MxRegisters *caller)
{
	uint64_t address = caller->value[MX_REG_PC];

	if (!mx_code_can_be_returned_to(target, address))
		return false;

	const MxMapping *mapping = mx_space_find(target->space, address - 1);

	if (!mx_mapping_image(mapping))
		return true;

	GHashTable *reaches = get_table(&mapping->object->reaches);
	void *key = GSIZE_TO_POINTER(mx_mapping_offset(mapping, address));
	int64_t distance = (int64_t)(mx_walk_address(walk) - address);
	Reach *reach;

	if (!g_hash_table_lookup_extended(reaches, key, NULL, (void **)&reach))
		g_hash_table_insert(reaches, key, reach = find_reach(mapping, address));
	return !reach || (reach->start <= distance && distance < reach->end);
}

static bool finds_caller(MxTarget *target, const MxWalk *walk, const MxFrameRule *rule)
{
	MxStackView stack = *walk->stack;
	MxRegisters caller;

	return mx_frame_rule_apply(rule, &stack, &walk->registers, &caller) &&
	       caller.value[MX_REG_SP] % MX_CALL_ALIGNMENT == 0 &&
	       mx_inferred_can_call(target, walk, &caller);
}

/* For a function that never returns. A block in the middle of one gives a frame that is misaligned.
 */
static bool infer_from_entry(MxTarget *target, const MxWalk *walk, const MxCodeRange *code,
			     MxFrameRule *rule)
{
	g_autoptr(GArray) entries = mx_infer_entries(code, mx_walk_pc(walk));

	for (guint i = entries->len; i--;)
		if (mx_infer_from_entry(code, g_array_index(entries, uint64_t, i), mx_walk_pc(walk),
					rule) &&
		    finds_caller(target, walk, rule))
			return true;
	return false;
}

static MxFrameRule *infer(MxTarget *target, const MxWalk *walk, const MxMapping *mapping)
{
	FileMemory file;
	MxCodeRange code = mx_mapping_image(mapping)
				   ? open_code(&file, mapping)
				   : (MxCodeRange){ &target->memory, mapping->start, mapping->end };
	MxFrameRule by_exit, by_entry;
	MxInferred inferred =
		mx_infer_from_exit(&code, &walk->registers, !walk->interrupted, &by_exit);

	if (inferred == MX_INFERRED_VARYING)
		return NULL;
	if (inferred == MX_INFERRED_RULE || (inferred && finds_caller(target, walk, &by_exit)))
		return g_memdup2(&by_exit, sizeof(by_exit));
	if (infer_from_entry(target, walk, &code, &by_entry))
		return g_memdup2(&by_entry, sizeof(by_entry));
	return NULL;
}

static const MxFrameRule *find_rule(MxTarget *target, const MxWalk *walk, const MxMapping *mapping)
{
	bool has_image = mx_mapping_image(mapping);
	GHashTable **rules = has_image ? &mapping->object->inferred : &target->inferred;
	void *key = GSIZE_TO_POINTER(has_image ? mx_mapping_offset(mapping, mx_walk_pc(walk))
					       : mx_walk_pc(walk));
	MxFrameRule *rule = NULL;
	bool is_known = *rules && g_hash_table_lookup_extended(*rules, key, NULL, (void **)&rule);

	/* Generated code may have been replaced since. */
	if ((is_known &&
	     (has_image || !rule || target->memory.gone || finds_caller(target, walk, rule))) ||
	    mx_target_gives_up(target))
		return rule;
	if (g_hash_table_size(get_table(rules)) == MAX_RULES)
		g_hash_table_remove_all(*rules);
	g_hash_table_insert(*rules, key, rule = infer(target, walk, mapping));
	return rule;
}

MxInferredCaller mx_inferred_caller(MxTarget *target, const MxWalk *walk, const MxMapping *mapping,
				    uint64_t described_sp, MxRegisters *caller)
{
	const MxFrameRule *rule = find_rule(target, walk, mapping);

	if (!rule)
		return MX_CALLER_UNKNOWN;
	if (!mx_frame_rule_apply(rule, walk->stack, &walk->registers, caller))
		return MX_CALLER_REJECTED;
	if (caller->value[MX_REG_SP] == described_sp)
		return MX_CALLER_AS_DESCRIBED;
	return !mx_target_gives_up(target) && mx_inferred_can_call(target, walk, caller)
		       ? MX_CALLER_FOUND
		       : MX_CALLER_REJECTED;
}
