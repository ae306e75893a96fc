/* Walks the Java frames of HotSpot 8 and later, from the tables that the JVM exports. */
#include "collect/system/clock.h"
#include "collect/walk/hotspot/codecache.h"
#include "collect/walk/hotspot/compilations.h"
#include "collect/walk/hotspot/compile_tasks.h"
#include "collect/walk/hotspot/eventlog.h"
#include "collect/walk/hotspot/flags.h"
#include "collect/walk/hotspot/frames.h"
#include "collect/walk/hotspot/methods.h"
#include "collect/walk/hotspot/threads.h"
#include "collect/walk/hotspot/vm.h"
#include "common/base/units.h"

/* Records the garbage collector's pauses, from the JVM's log of its operations. */
#define OPERATION "VM operation: "
#define DONE " done"
/* Matches the names of the operations in which a collector stops the program. */
#define GC_OPERATIONS                                                                              \
	"^(G1|CGC_|CMS_|ParallelGC|Shenandoah|[XZ](MarkStart|MarkEnd|RelocateStart|Operation)|"    \
	"\\w*Collect)"

struct MxPauses {
	MxEventLog *log;
	/* Before 17, loading classes can flood that log. This one has only whole collections. */
	MxEventLog *heap_log;
	GRegex *gc_operations;
	char *running; /* the pause whose end has not been seen */
	int64_t start;
	int64_t last_end;
	bool may_have_deoptimised;
	bool heap_log_overlaps; /* with the pauses known before it was read */
	bool has_warned;
};

/* Tables that stay unreadable are tried every round at first, and then more and more seldom. */
#define EAGER_ATTEMPTS 64
#define SWEEP_INTERVAL (20 * MX_SECOND)

/* Warns and returns NULL if the JVM keeps no such log. */
static MxPauses *pauses_new(MxVm *vm)
{
	MxPauses pauses = { .log = mx_event_log_open(vm, MX_VM_OPERATION_LOG) };

	if (!pauses.log) {
		mx_target_warn(vm->target,
			       "GC pauses are not recorded: this JVM has no symbols, or runs with "
			       "-XX:-LogEvents");
		return NULL;
	}
	pauses.heap_log = mx_event_log_open_heap(vm);
	pauses.gc_operations = g_regex_new(GC_OPERATIONS, G_REGEX_RAW, 0, NULL);
	return g_memdup2(&pauses, sizeof(pauses));
}

static void pauses_free(MxVm *vm)
{
	g_autofree MxPauses *pauses = vm->pauses;

	if (!pauses)
		return;
	g_regex_unref(pauses->gc_operations);
	g_free(pauses->running);
	g_free(pauses->heap_log);
	g_free(pauses->log);
}

static void start_pause(MxPauses *pauses, int64_t time, const char *name)
{
	g_free(pauses->running);
	pauses->running = g_strdup(name);
	pauses->start = time;
}

static void end_pause(MxVm *vm, int64_t time)
{
	MxPauses *pauses = vm->pauses;
	g_autofree char *name = g_steal_pointer(&pauses->running);

	if (name && pauses->start >= 0)
		mx_stream_append(vm->target->events, MX_RECORD_GC_PAUSE,
				 &(MxGcPauseRecord){ pauses->start, time - pauses->start, name });
	pauses->last_end = name ? time : pauses->last_end;
}

static void take_operation(void *context, int64_t time, const char *text)
{
	MxVm *vm = context;
	MxPauses *pauses = vm->pauses;
	const char *name = strstr(text, OPERATION);

	if (!name)
		return;
	name += strlen(OPERATION);
	vm->first_new_operation = MIN(vm->first_new_operation, time);
	vm->last_operation = MAX(vm->last_operation, time);
	/* Before 21 the log does not say what a handshake is for. */
	pauses->may_have_deoptimised |=
		strstr(name, "Deoptimize") || !strcmp(name, "HandshakeAllThreads" DONE);
	if (!g_regex_match(pauses->gc_operations, name, 0, NULL))
		return;
	if (!g_str_has_suffix(name, DONE))
		start_pause(pauses, time, name);
	else if (pauses->running && g_str_has_prefix(name, pauses->running))
		end_pause(vm, time);
}

static void take_heap_state(void *context, int64_t time, const char *text)
{
	MxVm *vm = context;
	MxPauses *pauses = vm->pauses;

	if (time <= pauses->last_end || time <= pauses->start) {
		pauses->heap_log_overlaps = true;
		return;
	}
	if (strstr(text, "Heap after GC"))
		end_pause(vm, time);
	else if (!pauses->running)
		start_pause(pauses, time, "Collection");
}

/* The log has overflowed, and before this round the last pause seen had ended at @last_end. */
static void recover(MxVm *vm, int64_t last_end)
{
	MxPauses *pauses = vm->pauses;
	bool is_complete = pauses->last_end == last_end;

	pauses->heap_log_overlaps = false;
	if (pauses->heap_log && vm->version < 17)
		is_complete = mx_event_log_read(vm, pauses->heap_log, take_heap_state, vm) ||
			      pauses->heap_log_overlaps;
	/* The logs are full from the start of an attach, of pauses that came before it. */
	if (is_complete || pauses->last_end <= 0 || pauses->has_warned)
		return;
	mx_target_warn(
		vm->target,
		"GC pauses came faster than mx could read them, so some are missing; "
		"-XX:+UnlockDiagnosticVMOptions -XX:LogEventsBufferEntries=500 prevents that");
	pauses->has_warned = true;
}

/* Reads the log, once a round, and sets the JVM's last operation. */
static void pauses_poll(MxVm *vm)
{
	const MxRound *round = vm->target->round;
	MxPauses *pauses = vm->pauses;

	if (vm->operations_round == round->number)
		return;
	vm->operations_round = round->number;
	vm->last_old_operation = vm->last_operation;
	vm->first_new_operation = INT64_MAX;
	int64_t last_end = pauses ? pauses->last_end : 0;

	if (pauses && mx_event_log_read(vm, pauses->log, take_operation, vm))
		return;
	vm->first_new_operation = INT64_MIN;
	vm->last_operation = mx_clock_now() - round->origin;
	if (pauses)
		recover(vm, last_end);
}

/* Whether an operation since the last call may have deoptimised code. */
static bool pauses_saw_deoptimisation(MxVm *vm)
{
	bool seen = vm->pauses && vm->pauses->may_have_deoptimised;

	if (seen)
		vm->pauses->may_have_deoptimised = false;
	return seen;
}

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
	mx_vm_ask_for_debug_info(vm);
	vm->call_stub_return = mx_vm_read(structs, MX_VM_CALL_STUB_RETURN, 0);
	vm->heap = mx_vm_heap_shape(vm);
	vm->interpreter = mx_interpreter_new(vm);
	vm->methods = mx_vm_methods_new();
	vm->compile_tasks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	vm->pauses = pauses_new(vm);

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
		pauses_poll(vm);
}

static void poll_vm(MxRuntimeWalker *walker)
{
	MxVm *vm = (MxVm *)walker;

	prepare(walker);
	if (vm->state != MX_VM_READY || vm->structs.memory->gone)
		return;
	if (!vm->return_barrier)
		vm->return_barrier = mx_vm_read(&vm->structs, MX_VM_RETURN_BARRIER, 0);
	mx_compilations_poll(vm, pauses_saw_deoptimisation(vm));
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
	pauses_free(vm);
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
