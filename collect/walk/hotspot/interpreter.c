/* The frames of HotSpot's template interpreter. */

#include "collect/arch/arch.h"
#include "collect/walk/hotspot/frames.h"
#include "collect/walk/hotspot/methods.h"

#define MAX_INTERPRETER_BYTES (16 << 20)
#define RETURN_STEPS 12

/* The code that starts a kind of method. An intrinsic has neither of the two patterns. */
typedef struct {
	uint64_t start, end;
	uint64_t takes_return, links_frame;
} MethodEntry;

struct MxInterpreter {
	uint64_t queue;
	uint64_t start, end;
	uint64_t deopt_start, deopt_end; /* where deoptimised frames go on */
	uint32_t code_id;
	GArray *entries; /* read when first needed, since the code is generated after the queue is
			    made */
};

MxInterpreter *mx_interpreter_new(MxVm *vm)
{
	MxInterpreter *interpreter = g_new0(MxInterpreter, 1);

	interpreter->queue = mx_vm_read(&vm->structs, MX_VM_INTERPRETER, 0);
	interpreter->start = mx_vm_read(&vm->structs, MX_VM_QUEUE_BUFFER, interpreter->queue);
	interpreter->end = interpreter->start +
			   MIN(mx_vm_read(&vm->structs, MX_VM_QUEUE_LIMIT, interpreter->queue),
			       MAX_INTERPRETER_BYTES);
	return interpreter;
}

void mx_interpreter_free(MxInterpreter *interpreter)
{
	if (interpreter)
		g_clear_pointer(&interpreter->entries, g_array_unref);
	g_free(interpreter);
}

static uint64_t find_pattern(MxCursor codelet, uint64_t start, const char *code)
{
	const uint8_t *at = memmem(codelet.at, mx_cursor_left(&codelet), code, strlen(code));

	return at ? start + (at - codelet.at) : 0;
}

static void read_code(MxVm *vm)
{
	const MxVmStructs *structs = &vm->structs;
	MxInterpreter *interpreter = vm->interpreter;
	size_t size = MIN(mx_vm_read(structs, MX_VM_QUEUE_END, interpreter->queue),
			  interpreter->end - interpreter->start);
	g_autofree uint8_t *bytes = g_malloc(size + 1);
	MxCursor rest = mx_cursor(bytes, mx_memory_read_some(structs->memory, interpreter->start,
							     bytes, size)),
		 codelet;

	/* Once the code is generated, the room left over goes to other code. */
	if (size)
		interpreter->end = interpreter->start + size;
	interpreter->entries = g_array_new(FALSE, FALSE, sizeof(MethodEntry));
	while ((size = mx_vm_get(structs, MX_VM_CODELET_SIZE, rest)) &&
	       mx_cursor_take(&rest, size, &codelet)) {
		const char *role = mx_vm_constant_string(
			structs, mx_vm_get(structs, MX_VM_CODELET_DESCRIPTION, codelet));
		uint64_t start = interpreter->start + (codelet.at - bytes);
		MethodEntry entry = { start, start + size,
				      find_pattern(codelet, start, mx_hotspot_abi.takes_return),
				      find_pattern(codelet, start, mx_hotspot_abi.links_frame) };

		if (role && g_str_has_prefix(role, "method entry point"))
			g_array_append_val(interpreter->entries, entry);
		if (!g_strcmp0(role, "deoptimization entry points")) {
			interpreter->deopt_start = entry.start;
			interpreter->deopt_end = entry.end;
		}
	}
	interpreter->code_id = mx_jitmap_add_code(
		vm->target->jitmap, (MxCodeRecord){ .time = vm->target->round->time,
						    .type = MX_CODE_INTERPRETER,
						    .start = interpreter->start,
						    .size = interpreter->end - interpreter->start,
						    .name = "Interpreter" });
}

bool mx_interpreter_holds(MxVm *vm, uint64_t pc)
{
	const MxInterpreter *interpreter = vm->interpreter;

	if (!interpreter->entries && interpreter->start <= pc && pc < interpreter->end &&
	    !mx_target_gives_up(vm->target))
		read_code(vm);
	return interpreter->entries && interpreter->start <= pc && pc < interpreter->end;
}

static const MethodEntry *find_entry(const MxInterpreter *interpreter, uint64_t pc)
{
	for (guint i = 0; i < interpreter->entries->len; i++) {
		const MethodEntry *entry = &g_array_index(interpreter->entries, MethodEntry, i);

		if (entry->start <= pc && pc < entry->end)
			return entry;
	}
	return NULL;
}

static void add_frame(MxVm *vm, MxWalk *walk, const MxJavaMethod *method, int32_t bci)
{
	mx_frames_add(walk->frames, MX_FRAME_GENERATED, vm->interpreter->code_id,
		      method ? mx_vm_scope(vm, 0, method, bci) : 0, 0);
}

/* The frame pointer is still the caller's. */
static MxWalkStep step_entering(MxVm *vm, MxWalk *walk, const MethodEntry *entry)
{
	const uint64_t *registers = walk->registers.value;
	uint64_t pc = mx_walk_pc(walk), sp = mx_walk_sp(walk);
	MxRegisters caller = walk->registers;

	add_frame(vm, walk, mx_vm_running_method(vm, registers[mx_hotspot_abi.method]), -1);
	if (entry->takes_return && pc > entry->takes_return &&
	    pc <= entry->links_frame + mx_hotspot_abi.taken_until)
		caller.value[MX_REG_PC] = registers[mx_hotspot_abi.taken_return];
	else if (!mx_stack_read(walk->stack, sp, &caller.value[MX_REG_PC]))
		return MX_STEP_LOST;
	caller.value[MX_REG_SP] = MAX(registers[mx_hotspot_abi.sender_sp], sp);
	return mx_hotspot_calls_java(vm, &caller) ? mx_walk_return(walk, &caller, true)
						  : MX_STEP_LOST;
}

/* Between unlinking its frame and the jump to the caller, the frame pointer is the caller's again.
 */
static bool is_leaving(MxVm *vm, MxWalk *walk, MxRegisters *caller)
{
	MxEmulationBounds bounds = { .start = vm->interpreter->start,
				     .end = vm->interpreter->end,
				     .patience = RETURN_STEPS,
				     .stops_at_leave = true };
	MxEmulation emulation;
	MxEmulationEnd end = mx_emulate(walk->stack, &walk->registers, &bounds, &emulation);

	*caller = emulation.registers;
	if (end == MX_EMULATION_AT_RETURN ? !mx_emulation_return(&emulation, caller)
					  : end != MX_EMULATION_JUMPED)
		return false;
	return !emulation.passed_call && caller->value[MX_REG_SP] >= mx_walk_sp(walk) &&
	       mx_hotspot_calls_java(vm, caller);
}

/* A slot that has not been pushed yet is still in its register. */
static uint64_t read_slot(MxWalk *walk, uint64_t slot, MxRegister source)
{
	uint64_t address = walk->registers.value[MX_REG_FP] - slot, value = 0;

	if (address < mx_walk_sp(walk) && walk->interrupted)
		return walk->registers.value[source];
	mx_stack_read(walk->stack, address, &value);
	return value;
}

static MxWalkStep step_linked(MxVm *vm, MxWalk *walk)
{
	MxRegisters caller;

	if (!mx_arch_pop_linked(walk->stack, &walk->registers, &caller) ||
	    !mx_hotspot_calls_java(vm, &caller)) {
		add_frame(vm, walk, NULL, -1);
		return MX_STEP_LOST;
	}
	const MxJavaMethod *method = mx_vm_running_method(
		vm, read_slot(walk, mx_hotspot_abi.method_slot, mx_hotspot_abi.method));
	int32_t bci =
		method && walk->interrupted
			? mx_java_method_bci(method, walk->registers.value[mx_hotspot_abi.bcp])
			: -1;

	if (method && bci < 0)
		bci = mx_java_method_bci(method,
					 read_slot(walk,
						   vm->version == 8 ? mx_hotspot_abi.bcp_slot_of_8
								    : mx_hotspot_abi.bcp_slot,
						   mx_hotspot_abi.bcp));
	add_frame(vm, walk, method, bci);
	caller.value[MX_REG_SP] =
		read_slot(walk, mx_hotspot_abi.sender_sp_slot, mx_hotspot_abi.sender_sp);
	return method ? mx_walk_return(walk, &caller, true) : MX_STEP_LOST;
}

/* Deoptimisation first links empty frames, which may hold what is left of other methods' frames. */
static MxWalkStep step_over_skeleton(MxVm *vm, MxWalk *walk)
{
	MxRegisters caller;

	if (!mx_arch_pop_linked(walk->stack, &walk->registers, &caller) ||
	    !mx_hotspot_calls_java(vm, &caller))
		return MX_STEP_LOST;
	caller.value[MX_REG_SP] =
		read_slot(walk, mx_hotspot_abi.sender_sp_slot, mx_hotspot_abi.sender_sp);
	return mx_walk_return(walk, &caller, true);
}

MxWalkStep mx_interpreter_step(MxVm *vm, MxWalk *walk)
{
	MxRegisters caller;

	if (!walk->interrupted)
		return vm->interpreter->deopt_start <= mx_walk_pc(walk) &&
				       mx_walk_pc(walk) < vm->interpreter->deopt_end
			       ? step_over_skeleton(vm, walk)
			       : step_linked(vm, walk);

	const MethodEntry *entry = find_entry(vm->interpreter, mx_walk_pc(walk));

	if (entry && (!entry->links_frame ||
		      mx_walk_pc(walk) < entry->links_frame + strlen(mx_hotspot_abi.links_frame)))
		return step_entering(vm, walk, entry);
	if (is_leaving(vm, walk, &caller))
		return mx_walk_return(walk, &caller, true);
	return step_linked(vm, walk);
}
