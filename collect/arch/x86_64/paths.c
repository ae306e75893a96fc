#include "collect/arch/x86_64/paths.h"

/* Code that is farther is another function, or a cold part, which mostly calls abort(). */
#define NEAR_BYTES (32 << 10)

void mx_paths_start(MxPaths *paths, uint64_t pc, bool is_after_call)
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

void mx_paths_clear(MxPaths *paths)
{
	g_queue_clear_full(&paths->pending, g_free);
	g_hash_table_unref(paths->seen);
	g_array_unref(paths->path.state.symbols);
}

static bool holds(const MxPaths *paths, uint64_t pc)
{
	return paths->code.start <= pc && pc < paths->code.end;
}

static MxPath *fork_path(const MxPaths *paths, uint64_t pc)
{
	MxPath *path = g_memdup2(&paths->path, sizeof(*path));

	path->state.registers.value[MX_REG_PC] = pc;
	return path;
}

static bool find_target(const MxPaths *paths, const MxX86Instruction *jump, uint64_t *target)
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

static bool is_near(const MxPaths *paths, uint64_t pc)
{
	return pc - paths->first + NEAR_BYTES < 2 * NEAR_BYTES;
}

bool mx_path_is_misaligned(const MxPath *path, uint64_t sp)
{
	return path->call_sp && mx_symbol_index(path->call_sp) == mx_symbol_index(sp) &&
	       (sp - path->call_sp) % MX_CALL_ALIGNMENT;
}

/* After a call that does not return comes another function, whose frames are a word off. */
static MxPathEnd pass_call(MxPaths *paths)
{
	MxPath *path = &paths->path;
	const uint64_t *registers = path->state.registers.value;

	if (!is_near(paths, registers[MX_REG_PC]) ||
	    mx_path_is_misaligned(path, registers[MX_REG_SP]))
		return MX_PATH_ABANDONED;
	path->has_called = true;
	path->call_sp = path->call_sp ?: registers[MX_REG_SP];
	g_queue_push_tail(&paths->pending, fork_path(paths, registers[MX_REG_PC]));
	return MX_PATH_NONE_LEFT;
}

static bool is_first_visit(MxPaths *paths)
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

static MxPathEnd run_path(MxPaths *paths)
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
			if (is_near(paths, *pc) && !is_near(paths, target)) {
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

MxPathEnd mx_paths_next(MxPaths *paths)
{
	MxPathEnd end = MX_PATH_NONE_LEFT;

	while (end == MX_PATH_NONE_LEFT && paths->pending.length) {
		g_autofree MxPath *path = g_queue_pop_head(&paths->pending);

		paths->path = *path;
		end = run_path(paths);
	}
	return end;
}
