#include "collect/walk/unwind/go.h"

#include "collect/arch/arch.h"
#include "collect/memory/goroutine.h"

static const char *const injected[] = { "runtime.asyncPreempt", "runtime.sigpanic",
					"runtime.sigpanic0", "runtime.debugCallV2", NULL };
/* A handler returns to these, and the kernel then goes on with what it has interrupted. */
static const char *const signal_returns[] = { "runtime.sigtramp", "runtime.sigreturn",
					      "runtime.sigreturn__sigaction", NULL };
/* Once these have switched, they are the first frame on the new stack. */
static const char *const stack_starters[] = {
	"runtime.systemstack", "runtime.mcall", "runtime.morestack", "runtime.clone", "gogo", NULL
};

static bool code_of(const MxGoTable *table, const MxGoFunction *function, MxCursor *code)
{
	MxCursor rest;

	return mx_image_bytes_at(table->image, function->entry, &rest) &&
	       mx_cursor_take(&rest, mx_go_function_size(table, function), code);
}

static uint32_t find_curg_offset(const MxGoTable *table)
{
	MxGoFunction function;
	MxCursor code;

	for (uint32_t i = 0; i < table->count; i++)
		if (mx_go_function(table, i, &function) && function.switches_stack &&
		    g_str_equal(function.name, "runtime.systemstack") &&
		    code_of(table, &function, &code))
			return mx_arch_go_curg_offset(code);
	return 0;
}

static bool may_change_stack(const MxGoRule *rule)
{
	return rule->kind == MX_GO_IN_VDSO || rule->kind == MX_GO_IN_C ||
	       rule->kind == MX_GO_CALLED_BACK;
}

static void follow_switch(const MxGoTable *table, const MxGoFunction *function, uint64_t address,
			  MxGoRule *rule)
{
	MxGoSwitch state;
	MxCursor code;

	if (!code_of(table, function, &code) ||
	    !mx_arch_go_switch_at(code, address - function->entry, &state)) {
		rule->kind = MX_GO_UNREACHABLE;
		return;
	}
	if (state.copy != MX_REG_COUNT) {
		rule->kind = MX_GO_IN_VDSO;
		rule->base = state.copy;
		rule->depth = mx_go_value(table, function, MX_GO_DEPTH,
					  function->entry + state.copied_at);
	} else if (state.is_switched && g_strv_contains(stack_starters, function->name)) {
		rule->kind = MX_GO_ROOT;
	} else if (state.is_switched && g_str_equal(function->name, "runtime.asmcgocall")) {
		rule->kind = MX_GO_IN_C;
	} else if (state.is_switched && g_str_equal(function->name, "runtime.cgocallback")) {
		rule->kind = MX_GO_CALLED_BACK;
	} else if (state.is_switched || state.is_aligned) {
		rule->kind = MX_GO_UNREACHABLE;
	}
	if (may_change_stack(rule))
		rule->curg_offset = find_curg_offset(table);
}

bool mx_go_rule_at(const MxGoTable *table, uint64_t address, MxGoRule *rule)
{
	MxGoFunction function;

	if (!mx_go_function_at(table, address, &function))
		return false;

	int32_t depth = mx_go_value(table, &function, MX_GO_DEPTH, address);

	*rule = (MxGoRule){ .kind = MX_GO_CALLED, .base = MX_REG_SP, .depth = depth };
	if (function.is_root || g_strv_contains(signal_returns, function.name))
		rule->kind = MX_GO_ROOT;
	else if (g_strv_contains(injected, function.name))
		rule->kind = MX_GO_INJECTED;
	else if (depth < 0)
		rule->kind = g_str_equal(function.name, "syscall.rawVforkSyscall")
				     ? MX_GO_IN_VFORK
				     : MX_GO_UNREACHABLE;
	else if (function.switches_stack)
		follow_switch(table, &function, address, rule);
	return true;
}

/* The m of the walk's thread, or 0. Its goroutine may have moved on by now. */
static uint64_t find_m(const MxGoRule *rule, const MxWalk *walk)
{
	MxMemory *memory = walk->stack->memory;
	uint64_t g = 0, m = 0;

	mx_registers_get(&walk->registers, MX_REG_GO_G, &g);
	if (rule->kind == MX_GO_IN_VDSO)
		mx_registers_get(&walk->registers, MX_REG_GO_M, &m);
	else
		m = mx_goroutine_read(memory, g).m;
	/* A goroutine that C has called is locked to its thread. */
	return rule->kind == MX_GO_CALLED_BACK ||
			       mx_goroutine_holds(mx_goroutine_of_system(memory, m),
						  mx_walk_sp(walk))
		       ? m
		       : 0;
}

static void ask_for_other_stack(const MxGoRule *rule, MxWalk *walk)
{
	uint64_t m = rule->curg_offset ? find_m(rule, walk) : 0;

	walk->stack->fell_short = true;
	if (m)
		walk->stack->curg_address = m + rule->curg_offset;
}

/*
 * cgocallback has a frame of one size on both stacks. That on the goroutine's is just below the
 * call of C, and that on the system stack starts with where an outer callback has its own.
 */
static uint64_t pass_callback(const MxGoRule *rule, MxWalk *walk)
{
	MxGoSwitches *go = &walk->stack->go;
	uint64_t sp = go->system_sp;

	go->goroutine_sp = mx_walk_sp(walk) + rule->depth + MX_CALL_PUSH_BYTES;
	return sp && mx_stack_read(walk->stack, sp, &go->system_sp) ? sp : 0;
}

static uint64_t pass_call_of_c(MxWalk *walk)
{
	MxGoSwitches *go = &walk->stack->go;

	/* A callback that was about to switch has already noted its own frame there. */
	if (go->system_sp < mx_walk_sp(walk))
		go->system_sp = 0;
	return go->goroutine_sp;
}

/* The stack pointer that the rule's depth counts from, or 0. */
static uint64_t find_base(const MxGoRule *rule, MxWalk *walk)
{
	uint64_t base;

	if (rule->kind == MX_GO_CALLED_BACK)
		return pass_callback(rule, walk);
	if (rule->kind == MX_GO_IN_C)
		return pass_call_of_c(walk);
	return mx_registers_get(&walk->registers, rule->base, &base) ? base : 0;
}

static MxWalkStep return_from_vfork(MxWalk *walk)
{
	MxRegisters caller = walk->registers;
	uint64_t pc;

	if (!mx_registers_get(&walk->registers, MX_REG_GO_VFORK_RETURN, &pc))
		return MX_STEP_LOST;
	mx_registers_set(&caller, MX_REG_PC, pc);
	return mx_walk_return(walk, &caller, false);
}

static MxWalkStep return_by_stack(const MxGoRule *rule, MxWalk *walk)
{
	bool changes_stack = may_change_stack(rule);
	uint64_t base = find_base(rule, walk), slot = base + rule->depth, pc, g;
	MxRegisters caller = { 0 };

	if (!base || !mx_stack_read(walk->stack, slot, &pc)) {
		if (changes_stack)
			ask_for_other_stack(rule, walk);
		return MX_STEP_LOST;
	}
	/* Go preserves no other register. */
	if (mx_registers_get(&walk->registers, MX_REG_GO_G, &g))
		mx_registers_set(&caller, MX_REG_GO_G, g);
	/* Only an interrupted frame may be on another stack, so this one is, inside its call. */
	mx_registers_set(&caller, MX_REG_PC, pc - changes_stack);
	mx_registers_set(&caller, MX_REG_SP, slot + MX_CALL_PUSH_BYTES);
	mx_walk_return(walk, &caller, false);
	walk->interrupted = changes_stack || rule->kind == MX_GO_INJECTED;
	return MX_STEP_CALLER;
}

MxWalkStep mx_go_rule_apply(const MxGoRule *rule, MxWalk *walk)
{
	switch (rule->kind) {
	case MX_GO_ROOT:
		return MX_STEP_ROOT;
	case MX_GO_UNREACHABLE:
		return MX_STEP_LOST;
	case MX_GO_IN_VFORK:
		return return_from_vfork(walk);
	default:
		return return_by_stack(rule, walk);
	}
}
