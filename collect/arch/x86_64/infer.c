/* Frame rules, from the paths through a function. */
#include "collect/arch/x86_64/machine.h"

/* Runs each instruction that can be reached once, with symbols, and those behind calls last. */
typedef struct {
	MxEmulation state;
	uint64_t call_sp; /* at the first call on the way; 0 if there was none */
	bool has_called;  /* since its start, and so may have run off its function */
} CodePath;

typedef enum {
	MX_PATH_NONE_LEFT,
	MX_PATH_AT_GOAL,
	MX_PATH_RETURNS,
	MX_PATH_TAIL_CALLS, /* through the linkage table */
	MX_PATH_JUMPS,      /* to where can't be told */
	MX_PATH_JUMPS_FAR,  /* and will go on there */
	MX_PATH_ABANDONED,
} CodePathEnd;

typedef struct {
	MxCodeRange code;
	uint64_t goal;            /* or 0 */
	const MxRegisters *hints; /* a sample's, for where a computed jump leads; or NULL */
	unsigned steps_left;

	uint64_t first;
	uint64_t lowest, highest; /* of the addresses so far */
	CodePath path;            /* the one that has just ended */
	bool disagree;            /* two without calls have met with frames of other sizes */
	GQueue pending;
	GHashTable *seen; /* addresses, to the stack pointer there */
	MxCodeWindow window;
} CodePaths;

/* Code that is farther is another function, or a cold part, which mostly calls abort(). */
#define NEAR_BYTES (32 << 10)

/* The largest unrolled kernels of linear algebra and hashing are a third of this. */
#define MAX_EXIT_STEPS 60000
#define CONFIRMING_STEPS 64
#define MAX_ENTRY_STEPS 512
#define MAX_ENTRY_DISTANCE 1024
#define MAX_REACH_STEPS 4000

/* Completes @paths, whose members up to @steps_left are set. Register N starts as symbol N. */
static void paths_start(CodePaths *paths, uint64_t pc, bool is_after_call)
{
	MxEmulation *state = &paths->path.state;

	state->symbols = g_array_new(FALSE, TRUE, sizeof(uint64_t));
	g_array_set_size(state->symbols, MX_REG_COUNT);
	for (MxRegister name = 0; name < MX_REG_COUNT; name++)
		mx_registers_set(&state->registers, name, name == MX_REG_PC ? pc : mx_symbol(name));
	paths->path.call_sp = is_after_call ? mx_symbol(MX_REG_SP) : 0;
	paths->first = paths->lowest = paths->highest = pc;
	paths->seen = g_hash_table_new(NULL, NULL);
	paths->window.memory = paths->code.memory;
	g_queue_push_head(&paths->pending, g_memdup2(&paths->path, sizeof(paths->path)));
}

static void paths_clear(CodePaths *paths)
{
	g_queue_clear_full(&paths->pending, g_free);
	g_hash_table_unref(paths->seen);
	g_array_unref(paths->path.state.symbols);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CodePaths, paths_clear)

static bool holds(const CodePaths *paths, uint64_t pc)
{
	return paths->code.start <= pc && pc < paths->code.end;
}

static CodePath *fork_path(const CodePaths *paths, uint64_t pc)
{
	CodePath *path = g_memdup2(&paths->path, sizeof(*path));

	path->state.registers.value[MX_REG_PC] = pc;
	return path;
}

static bool find_target(const CodePaths *paths, const MxX86Instruction *jump, uint64_t *target)
{
	if (!mx_machine_target(&paths->path.state, jump, target))
		return false;

	int name = mx_symbol_index(*target);

	if (name >= 0 && (!paths->hints || *target != mx_symbol(name) ||
			  !mx_registers_get(paths->hints, name, target)))
		return false;
	return holds(paths, *target);
}

static bool is_through_linkage_table(const MxX86Instruction *jump)
{
	return jump->operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY &&
	       jump->operands[0].mem.base == ZYDIS_REGISTER_RIP;
}

static bool is_near_start(const CodePaths *paths, uint64_t pc)
{
	return pc - paths->first + NEAR_BYTES < 2 * NEAR_BYTES;
}

/* Whether @sp, after a return, or at a call, is a word off from what @path had at its calls. */
static bool path_is_misaligned(const CodePath *path, uint64_t sp)
{
	return path->call_sp && mx_symbol_index(path->call_sp) == mx_symbol_index(sp) &&
	       (sp - path->call_sp) % MX_CALL_ALIGNMENT;
}

/* After a call that does not return comes another function, whose frames are a word off. */
static CodePathEnd pass_call(CodePaths *paths)
{
	CodePath *path = &paths->path;
	const uint64_t *registers = path->state.registers.value;

	if (!is_near_start(paths, registers[MX_REG_PC]) ||
	    path_is_misaligned(path, registers[MX_REG_SP]))
		return MX_PATH_ABANDONED;
	path->has_called = true;
	path->call_sp = path->call_sp ?: registers[MX_REG_SP];
	g_queue_push_tail(&paths->pending, fork_path(paths, registers[MX_REG_PC]));
	return MX_PATH_NONE_LEFT;
}

static bool is_first_visit(CodePaths *paths)
{
	const uint64_t *registers = paths->path.state.registers.value;
	void *pc = GSIZE_TO_POINTER(registers[MX_REG_PC]), *earlier;
	uint64_t sp = registers[MX_REG_SP];

	if (!g_hash_table_lookup_extended(paths->seen, pc, NULL, &earlier))
		return g_hash_table_insert(paths->seen, pc, GSIZE_TO_POINTER(sp));
	paths->disagree |= !paths->path.has_called && GPOINTER_TO_SIZE(earlier) != sp &&
			   mx_symbol_index(GPOINTER_TO_SIZE(earlier)) == mx_symbol_index(sp);
	return false;
}

static CodePathEnd run_path(CodePaths *paths)
{
	MxEmulation *state = &paths->path.state;
	uint64_t *pc = &state->registers.value[MX_REG_PC], target;
	MxX86Instruction instruction;

	for (; paths->steps_left && holds(paths, *pc); paths->steps_left--) {
		if (*pc == paths->goal)
			return MX_PATH_AT_GOAL;
		if (!is_first_visit(paths) ||
		    !mx_machine_fetch(state, &paths->window, &instruction))
			break;
		paths->lowest = MIN(paths->lowest, *pc - instruction.info.length);
		paths->highest = MAX(paths->highest, *pc);
		switch (instruction.info.meta.category) {
		case ZYDIS_CATEGORY_RET:
			return MX_PATH_RETURNS;
		case ZYDIS_CATEGORY_CALL:
			return pass_call(paths);
		case ZYDIS_CATEGORY_COND_BR:
			if (instruction.info.operand_count &&
			    find_target(paths, &instruction, &target))
				g_queue_push_head(&paths->pending, fork_path(paths, target));
			break;
		case ZYDIS_CATEGORY_UNCOND_BR:
			if (is_through_linkage_table(&instruction))
				return MX_PATH_TAIL_CALLS;
			if (!instruction.info.operand_count ||
			    !find_target(paths, &instruction, &target))
				return MX_PATH_JUMPS;
			if (is_near_start(paths, *pc) && !is_near_start(paths, target)) {
				g_queue_push_head(&paths->pending, fork_path(paths, target));
				return MX_PATH_JUMPS_FAR;
			}
			*pc = target;
			break;
		default:
			mx_machine_execute(state, &instruction);
		}
	}
	return MX_PATH_NONE_LEFT;
}

static CodePathEnd paths_next(CodePaths *paths)
{
	CodePathEnd end = MX_PATH_NONE_LEFT;

	while (end == MX_PATH_NONE_LEFT && paths->pending.length) {
		g_autofree CodePath *path = g_queue_pop_head(&paths->pending);

		paths->path = *path;
		end = run_path(paths);
	}
	return end;
}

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
static bool is_confirmed(CodePaths *paths, const MxFrameRule *rule)
{
	const MxOrigin *sp = &rule->origins[MX_REG_SP];
	MxFrameRule other;

	paths->steps_left = MIN(paths->steps_left, CONFIRMING_STEPS);
	for (CodePathEnd end; (end = paths_next(paths));)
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
	g_auto(CodePaths) paths = { *code, 0, registers, .steps_left = MAX_EXIT_STEPS };
	MxInferred best = MX_INFERRED_NOTHING;
	MxFrameRule found;

	paths_start(&paths, registers->value[MX_REG_PC], is_after_call);
	for (CodePathEnd end; best != MX_INFERRED_RULE && (end = paths_next(&paths));) {
		if (end == MX_PATH_ABANDONED || !make_exit_rule(&paths.path.state, &found))
			continue;

		bool is_sure = (end == MX_PATH_RETURNS || end == MX_PATH_TAIL_CALLS) &&
			       !path_is_misaligned(&paths.path,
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
	g_auto(CodePaths) paths = { *code, pc, .steps_left = MAX_ENTRY_STEPS };

	paths_start(&paths, entry, false);
	for (CodePathEnd end; (end = paths_next(&paths));)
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
	g_auto(CodePaths) paths = { *code, .steps_left = MAX_REACH_STEPS };

	paths_start(&paths, entry, false);
	for (CodePathEnd end; (end = paths_next(&paths));)
		if (end != MX_PATH_RETURNS && end != MX_PATH_JUMPS_FAR)
			return false;
	*code = (MxCodeRange){ code->memory, paths.lowest, paths.highest };
	return paths.steps_left;
}
