/* Walks the Java frames of HotSpot 8 and later, from the tables that the JVM exports. */
#include "collect/walk/hotspot/codecache.h"
#include "collect/walk/hotspot/compilations.h"
#include "collect/walk/hotspot/compile_tasks.h"
#include "collect/walk/hotspot/flags.h"
#include "collect/walk/hotspot/frames.h"
#include "collect/walk/hotspot/freeing.h"
#include "collect/walk/hotspot/jit_state.h"
#include "collect/walk/hotspot/methods.h"
#include "collect/walk/hotspot/safepoints.h"
#include "collect/walk/hotspot/threads.h"
#include "collect/walk/hotspot/vm.h"
#include "common/base/units.h"

/* Tables that stay unreadable are tried every round at first, and then more and more seldom. */
#define EAGER_ATTEMPTS 64
#define SWEEP_INTERVAL (20 * MX_SECOND)

static bool is_libjvm(const MxMappedObject *object)
{
	return g_str_has_suffix(object->path, "/libjvm.so");
}

static void warn_unknown(MxTarget *target, const char *lack)
{
	mx_target_warn(target, "unknown JVM (it has no %s): only its native frames are shown",
		       lack);
}

static MxRuntimeWalker *open_vm(MxTarget *target, const MxMapping *mapping)
{
	uint64_t bias;

	if (!mx_mapping_bias(mapping, &bias)) {
		warn_unknown(target, "readable libjvm.so");
		return NULL;
	}
	MxVm *vm = g_new0(MxVm, 1);

	vm->walker.type = &mx_runtime_hotspot;
	vm->target = target;
	vm->was_running = !target->round->number;
	if (!mx_vm_structs_init(&vm->structs, &target->memory, mapping->object, bias)) {
		warn_unknown(target, "gHotSpotVMStructs");
		vm->state = MX_VM_UNKNOWN;
	}
	return &vm->walker;
}

static void warn_of_missing(const MxVm *vm)
{
	g_autofree char *missing = mx_vm_structs_list_missing(&vm->structs, vm->version);

	if (missing)
		mx_target_warn(
			vm->target,
			"Java %u has no %s: stacks may be truncated, and names or lines missing",
			vm->version, missing);
}

static void become_ready(MxVm *vm)
{
	const MxVmStructs *structs = &vm->structs;
	const char *missing = mx_vm_structs_load(&vm->structs);
	char release[128];

	if (missing || !(vm->code_cache = mx_code_cache_new(vm))) {
		if (!structs->memory->gone)
			warn_unknown(vm->target, missing ?: "code cache");
		vm->state = MX_VM_UNKNOWN;
		return;
	}
	vm->state = MX_VM_READY;
	/* 8 counts by HotSpot's own versions. */
	vm->version = mx_vm_has(structs, MX_VM_CODE_HEAP)
			      ? 8
			      : mx_vm_read(structs, MX_VM_MAJOR_VERSION, 0);
	mx_memory_string(structs->memory, mx_vm_read(structs, MX_VM_RELEASE, 0), release,
			 sizeof(release));
	mx_target_note(vm->target, "Java %u, HotSpot %s", vm->version, release);
	warn_of_missing(vm);
	mx_vm_read_flags(vm);
	mx_vm_ask_for_debug_info(vm);
	vm->call_stub_return = mx_vm_read(structs, MX_VM_CALL_STUB_RETURN, 0);
	vm->heap = mx_vm_heap_shape(vm);
	vm->interpreter = mx_interpreter_new(vm);
	vm->methods = mx_vm_methods_new();
	vm->compile_tasks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	vm->safepoints = mx_safepoints_new(vm);

	mx_compilations_start(vm);
}

/* By the time that it has an interpreter, a JVM has read its flags and has compiled nothing. */
static void await_start(MxVm *vm)
{
	if (!mx_vm_where(&vm->structs, MX_VM_INTERPRETER) &&
	    vm->target->round->number >= vm->next_attempt) {
		mx_vm_structs_load(&vm->structs);
		vm->next_attempt = vm->target->round->number +
				   vm->attempts++ / EAGER_ATTEMPTS * EAGER_ATTEMPTS;
	}
	if (mx_vm_read(&vm->structs, MX_VM_INTERPRETER, 0))
		become_ready(vm);
}

static void prepare(MxRuntimeWalker *walker)
{
	MxVm *vm = (MxVm *)walker;

	if (vm->state == MX_VM_STARTING)
		await_start(vm);
	if (vm->state == MX_VM_READY)
		mx_freeing_poll(vm);
}

static void poll_vm(MxRuntimeWalker *walker)
{
	MxVm *vm = (MxVm *)walker;

	prepare(walker);
	if (vm->state != MX_VM_READY || vm->structs.memory->gone)
		return;
	if (!vm->return_barrier)
		vm->return_barrier = mx_vm_read(&vm->structs, MX_VM_RETURN_BARRIER, 0);
	mx_compilations_poll(vm, mx_safepoints_saw_deoptimisation(vm));
	mx_jit_state_poll(vm);
	if (vm->target->round->time - vm->swept_at < SWEEP_INTERVAL)
		return;
	mx_vm_sweep_methods(vm);
	mx_vm_sweep_compile_tasks(vm);
	vm->swept_at = vm->target->round->time;
}

static MxRuntimeWalker *copy_read_only(const MxRuntimeWalker *walker, MxTarget *copy)
{
	MxVm *vm = g_memdup2(walker, sizeof(MxVm));

	vm->target = copy;
	vm->structs.memory = &copy->memory;
	return &vm->walker;
}

static bool identify(MxRuntimeWalker *walker, uint64_t sp, MxRuntimeThread *thread,
		     MxThreadIdentity *identity)
{
	MxVm *vm = (MxVm *)walker;

	return vm->state == MX_VM_READY && mx_vm_identify_thread(vm, sp, thread, identity);
}

static void free_vm(MxRuntimeWalker *walker)
{
	MxVm *vm = (MxVm *)walker;

	mx_vm_restore_flags(vm);
	mx_compilations_free(vm);
	mx_safepoints_free(vm);
	mx_code_cache_free(vm->code_cache);
	g_clear_pointer(&vm->stubs, g_array_unref);
	mx_interpreter_free(vm->interpreter);
	g_clear_pointer(&vm->methods, g_hash_table_unref);
	g_clear_pointer(&vm->compile_tasks, g_hash_table_unref);
	mx_vm_structs_clear(&vm->structs);
	g_free(vm);
}

const MxRuntimeType mx_runtime_hotspot = {
	.is_in = is_libjvm,
	.open = open_vm,
	.prepare = prepare,
	.poll = poll_vm,
	.step = mx_hotspot_step,
	.copy_read_only = copy_read_only,
	.identify = identify,
	.compiled_method = mx_vm_compiled_method,
	.free = free_vm,
};
