#include "collect/walk/go.h"

#include "collect/arch/x86_64/go_switch.h"
#include "collect/walk/goroutine.h"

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
	} else if (state.is_switched || state.is_aligned) {
		rule->kind = MX_GO_UNREACHABLE;
	}
	if (rule->kind == MX_GO_IN_VDSO || rule->kind == MX_GO_IN_C)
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
	/* cgocallback makes a frame of its own size on the goroutine's stack, below the call of C.
	 */
	else if (g_strv_contains(injected, function.name) ||
		 g_str_equal(function.name, "runtime.cgocallback"))
		rule->kind = MX_GO_INJECTED;
	else if (depth < 0)
		rule->kind = g_str_equal(function.name, "syscall.rawVforkSyscall")
				     ? MX_GO_IN_VFORK
				     : MX_GO_UNREACHABLE;
	else if (function.switches_stack)
		follow_switch(table, &function, address, rule);
	return true;
}

/* The goroutine may have moved on by now, so its m counts only if it is that of this stack. */
static void ask_for_goroutine(const MxGoRule *rule, MxWalk *walk)
{
	MxStack *stack = walk->stack;
	uint64_t g, m = 0;

	stack->fell_short = true;
	if (rule->kind == MX_GO_IN_VDSO)
		mx_registers_get(&walk->registers, MX_REG_GO_M, &m);
	else if (mx_registers_get(&walk->registers, MX_REG_GO_G, &g))
		m = mx_goroutine_read(stack->memory, g).m;
	if (m && rule->curg_offset &&
	    mx_goroutine_holds(mx_goroutine_of_system(stack->memory, m), mx_walk_sp(walk)))
		stack->curg_address = m + rule->curg_offset;
}

static bool find_return_slot(const MxGoRule *rule, const MxWalk *walk, uint64_t *slot)
{
	*slot = walk->stack->goroutine_sp;
	if (rule->kind == MX_GO_IN_C ? !*slot
				     : !mx_registers_get(&walk->registers, rule->base, slot))
		return false;
	*slot += rule->depth;
	return true;
}

static MxStep return_from_vfork(MxWalk *walk)
{
	MxRegisters caller = walk->registers;
	uint64_t pc;

	if (!mx_registers_get(&walk->registers, MX_REG_GO_VFORK_RETURN, &pc))
		return MX_STEP_LOST;
	mx_registers_set(&caller, MX_REG_PC, pc);
	return mx_walk_return(walk, &caller, false);
}

MxStep mx_go_rule_apply(const MxGoRule *rule, MxWalk *walk)
{
	bool may_switch = rule->kind == MX_GO_IN_VDSO || rule->kind == MX_GO_IN_C;
	MxRegisters caller = { 0 }; /* Go preserves no register */
	uint64_t slot, pc;

	if (rule->kind == MX_GO_ROOT)
		return MX_STEP_ROOT;
	if (rule->kind == MX_GO_UNREACHABLE)
		return MX_STEP_LOST;
	if (rule->kind == MX_GO_IN_VFORK)
		return return_from_vfork(walk);
	if (!find_return_slot(rule, walk, &slot) || !mx_stack_read(walk->stack, slot, &pc)) {
		if (may_switch)
			ask_for_goroutine(rule, walk);
		return MX_STEP_LOST;
	}
	/* Only an interrupted frame may be on another stack, so the caller is one, inside its call.
	 */
	mx_registers_set(&caller, MX_REG_PC, pc - may_switch);
	mx_registers_set(&caller, MX_REG_SP, slot + MX_WORD);
	mx_walk_return(walk, &caller, false);
	walk->interrupted = may_switch || rule->kind == MX_GO_INJECTED;
	return MX_STEP_CALLER;
}
