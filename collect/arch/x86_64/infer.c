/* Frame rules, from the paths through a function. */
#include "collect/arch/x86_64/paths.h"

/* The largest unrolled kernels of linear algebra and hashing are a third of this. */
#define MAX_EXIT_STEPS 60000
#define CONFIRMING_STEPS 64
#define MAX_ENTRY_STEPS 512
#define MAX_ENTRY_DISTANCE 1024
#define MAX_REACH_STEPS 4000

static bool is_near(uint64_t value, uint64_t base, int32_t *offset)
{
	*offset = (int32_t)(value - base);
	return (uint64_t)(int64_t)*offset == value - base;
}

/* Says how to get @value from the registers that the run began with, or else from @cfa. */
static MxOrigin trace_back(const MxEmulation *state, uint64_t value, uint64_t cfa)
{
	int index = mx_symbol_index(value);
	MxOrigin origin = { .base = (uint8_t)index };

	if (index < 0 || index >= (int)state->symbols->len ||
	    !is_near(value, mx_symbol(index), &origin.offset))
		return (MxOrigin){ 0 };
	origin.is_loaded = index >= MX_REG_COUNT;
	origin.is_known = true;
	if (!origin.is_loaded)
		return origin;

	uint64_t source = g_array_index(state->symbols, uint64_t, index);

	index = mx_symbol_index(source);
	origin.base = (uint8_t)CLAMP(index, 0, MX_REG_COUNT);
	origin.is_known =
		index >= 0 &&
		is_near(source, index < MX_REG_COUNT ? mx_symbol(index) : cfa, &origin.slot);
	return origin;
}

static bool make_exit_rule(MxEmulation *state, MxFrameRule *rule)
{
	const MxOrigin *sp = &rule->origins[MX_REG_SP];
	uint64_t value;

	mx_machine_return(state);
	for (MxRegister name = 0; name < MX_REG_COUNT; name++)
		rule->origins[name] =
			mx_registers_get(&state->registers, name, &value)
				? trace_back(state, value, state->registers.value[MX_REG_SP])
				: (MxOrigin){ 0 };
	/* A stack pointer that is not from the frame is of another context, as in longjmp. */
	return sp->is_known && (!sp->is_loaded || sp->base == MX_REG_SP || sp->base == MX_REG_FP) &&
	       rule->origins[MX_REG_PC].is_known;
}

/* Where a function's frame depends on its data, paths that join or return disagree about it. */
static bool is_confirmed(MxPaths *paths, const MxFrameRule *rule)
{
	const MxOrigin *sp = &rule->origins[MX_REG_SP];
	MxFrameRule other;

	paths->steps_left = MIN(paths->steps_left, CONFIRMING_STEPS);
	for (MxPathEnd end; (end = mx_paths_next(paths));)
		if (end == MX_PATH_RETURNS && !paths->path.has_called &&
		    make_exit_rule(&paths->path.state, &other) &&
		    other.origins[MX_REG_SP].base == sp->base &&
		    other.origins[MX_REG_SP].is_loaded == sp->is_loaded &&
		    other.origins[MX_REG_SP].offset != sp->offset)
			return false;
	return !paths->disagree || sp->base != MX_REG_SP || sp->is_loaded;
}

MxInferred mx_infer_from_exit(const MxCodeRange *code, const MxRegisters *registers,
			      bool is_after_call, MxFrameRule *rule)
{
	g_auto(MxPaths) paths = { *code, 0, registers, .steps_left = MAX_EXIT_STEPS };
	MxInferred best = MX_INFERRED_NOTHING;
	MxFrameRule found;

	mx_paths_start(&paths, registers->value[MX_REG_PC], is_after_call);
	for (MxPathEnd end; best != MX_INFERRED_RULE && (end = mx_paths_next(&paths));) {
		if (end == MX_PATH_ABANDONED || !make_exit_rule(&paths.path.state, &found))
			continue;

		bool is_sure = (end == MX_PATH_RETURNS || end == MX_PATH_TAIL_CALLS) &&
			       !mx_path_is_misaligned(&paths.path,
						      paths.path.state.registers.value[MX_REG_SP]);
		MxInferred inferred = is_sure ? MX_INFERRED_RULE : MX_INFERRED_GUESS;

		if (inferred > best) {
			best = inferred;
			*rule = found;
		}
	}
	return best == MX_INFERRED_RULE && !is_confirmed(&paths, rule) ? MX_INFERRED_VARYING : best;
}

/* Says where the register @name of the caller is at the end of a run that began at the entry. */
static MxOrigin trace_forward(const MxEmulation *state, MxRegister name)
{
	uint64_t cfa = mx_symbol(MX_REG_SP) + MX_WORD;
	MxOrigin origin = { .is_known = true, .is_loaded = true, .base = MX_REG_COUNT };

	if (state->registers.value[name] == mx_symbol(name))
		return (MxOrigin){ .is_known = true, .base = name };
	for (const MxEmulatedStore *store = state->stores;
	     store < state->stores + state->store_count; store++)
		if (store->known && store->value == mx_symbol(name) &&
		    is_near(store->address, cfa, &origin.slot))
			return origin;
	return (MxOrigin){ 0 };
}

static bool make_entry_rule(const MxEmulation *state, MxFrameRule *rule)
{
	uint64_t cfa = mx_symbol(MX_REG_SP) + MX_WORD;
	MxOrigin *sp = &rule->origins[MX_REG_SP];

	for (MxRegister name = 0; name < MX_REG_COUNT; name++)
		rule->origins[name] = trace_forward(state, name);
	rule->origins[MX_REG_PC] =
		(MxOrigin){ true, true, MX_REG_COUNT, .slot = -(int32_t)MX_WORD };
	*sp = (MxOrigin){ .is_known = true, .base = MX_REG_SP };
	if (!is_near(cfa, state->registers.value[MX_REG_SP], &sp->offset))
		sp->base = MX_REG_FP;
	return is_near(cfa, state->registers.value[sp->base], &sp->offset) &&
	       sp->offset > (int32_t)MX_WORD;
}

bool mx_infer_from_entry(const MxCodeRange *code, uint64_t entry, uint64_t pc, MxFrameRule *rule)
{
	g_auto(MxPaths) paths = { *code, pc, .steps_left = MAX_ENTRY_STEPS };

	mx_paths_start(&paths, entry, false);
	for (MxPathEnd end; (end = mx_paths_next(&paths));)
		if (end == MX_PATH_AT_GOAL)
			return make_entry_rule(&paths.path.state, rule);
	return false;
}

static bool ends_block(const ZydisDecodedInstruction *instruction)
{
	return instruction->meta.category == ZYDIS_CATEGORY_RET ||
	       instruction->meta.category == ZYDIS_CATEGORY_UNCOND_BR ||
	       instruction->meta.category == ZYDIS_CATEGORY_CALL ||
	       instruction->mnemonic == ZYDIS_MNEMONIC_HLT ||
	       instruction->mnemonic == ZYDIS_MNEMONIC_INT3 ||
	       instruction->mnemonic == ZYDIS_MNEMONIC_UD2;
}

/* From any byte, decoding falls in step with the instructions after a few. */
GArray *mx_infer_entries(const MxCodeRange *code, uint64_t pc)
{
	GArray *entries = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	uint64_t start = pc - MIN(pc - code->start, MAX_ENTRY_DISTANCE);
	uint8_t bytes[MAX_ENTRY_DISTANCE];
	size_t size = mx_memory_read_some(code->memory, start, bytes, pc - start);
	ZydisDecodedInstruction instruction;
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	for (size_t i = 0; i < size;) {
		bool is_valid = ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(
			&decoder, NULL, bytes + i, size - i, &instruction));

		i += is_valid ? instruction.length : 1;
		if (is_valid && ends_block(&instruction))
			g_array_append_vals(entries, &(uint64_t){ start + i }, 1);
	}
	return entries;
}

bool mx_infer_reach(MxCodeRange *code, uint64_t entry)
{
	g_auto(MxPaths) paths = { *code, .steps_left = MAX_REACH_STEPS };

	mx_paths_start(&paths, entry, false);
	for (MxPathEnd end; (end = mx_paths_next(&paths));)
		if (end != MX_PATH_RETURNS && end != MX_PATH_JUMPS_FAR)
			return false;
	*code = (MxCodeRange){ code->memory, paths.lowest, paths.highest };
	return paths.steps_left;
}
