#include "collect/walk/hotspot/compile_tasks.h"

#include "collect/walk/hotspot/methods.h"
#include "common/base/units.h"

#define OUTER_WORDS 2048
#define AGREEMENTS 3
/* Samples that end longer than this before a method's code appears were of an earlier task. */
#define MAX_SILENCE (50 * MX_MILLISECOND)

typedef struct {
	int64_t first, last;
} Work;

/* Both compilers can be at one method at once. */
static void *key_of(uint64_t method, bool top_tier)
{
	return GSIZE_TO_POINTER(method | top_tier);
}

static uint64_t live_method(const MxVmStructs *structs, uint64_t thread)
{
	uint64_t environment = mx_vm_read(structs, MX_VM_COMPILER_ENV, thread);
	uint64_t task = mx_vm_read(structs, MX_VM_ENV_TASK, environment);

	/* Since the tables have stopped telling, it has been the second word. */
	return mx_vm_has(structs, MX_VM_TASK_METHOD)
		       ? mx_vm_read(structs, MX_VM_TASK_METHOD, task)
		       : mx_memory_word(structs->memory, task + MX_WORD);
}

/*
 * The JVM's record of a task is reused before mx could read it for a sample. But the compiler's
 * outer frames hold the method too, and they are in the sample's copy of the stack. This finds the
 * slot: the outermost that has held the method of several tasks running.
 */
static void look_for_slot(MxVm *vm, MxRuntimeThread *thread, uint64_t sp)
{
	const MxVmStructs *structs = &vm->structs;
	uint64_t words[OUTER_WORDS],
		top = mx_vm_read(structs, MX_VM_THREAD_STACK_BASE, thread->handle);
	size_t count = MIN((top - sp) / MX_WORD, OUTER_WORDS);
	uint64_t start = top - count * MX_WORD, method = live_method(structs, thread->handle);

	if (!method || method == thread->probed_method ||
	    !mx_memory_read(structs->memory, start, words, count * MX_WORD) ||
	    method != live_method(structs, thread->handle))
		return;
	while (count && words[count - 1] != method)
		count--;

	uint64_t slot = count ? start + (count - 1) * MX_WORD : 0;

	thread->agreements = slot && slot == thread->method_slot ? thread->agreements + 1 : 0;
	thread->method_slot = slot;
	thread->probed_method = method;
}

static void note_work(MxVm *vm, MxRuntimeThread *thread, uint64_t method)
{
	void *key = key_of(method, thread->role == MX_THREAD_TOP_COMPILER);
	Work *work = g_hash_table_lookup(vm->compile_tasks, key);
	int64_t now = vm->target->round->time;

	if (!work || thread->last_method != method) {
		work = g_new(Work, 1);
		work->first = now;
		g_hash_table_insert(vm->compile_tasks, key, work);
	}
	work->last = now;
	thread->last_method = method;
}

uint32_t mx_vm_compiled_method(MxRuntimeWalker *walker, MxRuntimeThread *thread)
{
	MxVm *vm = (MxVm *)walker;
	MxStackView *stack = &vm->target->stack;
	uint64_t address;

	if (thread->agreements < AGREEMENTS && thread->probed_round != vm->target->round->number)
		look_for_slot(vm, thread, stack->top.start);
	thread->probed_round = vm->target->round->number;
	/* Once classes have been freed, what is at its address may be another method. */
	if (vm->target->round->time < vm->freeing.classes_at ||
	    thread->method_slot < stack->top.start ||
	    !mx_stack_read(stack, thread->method_slot, &address))
		return 0;

	const MxJavaMethod *method = mx_vm_method(vm, address);

	if (!method)
		return 0;
	note_work(vm, thread, address);
	return mx_java_method_id(method);
}

int64_t mx_vm_compile_duration(MxVm *vm, const MxBlob *blob)
{
	g_autofree Work *work = NULL;
	int64_t now = vm->target->round->time;

	g_hash_table_steal_extended(vm->compile_tasks,
				    key_of(blob->method, blob->tier == MX_TOP_TIER), NULL,
				    (void **)&work);
	return work && now - work->last < MAX_SILENCE ? MAX(now - work->first, 0) : 0;
}

static gboolean is_over(G_GNUC_UNUSED void *key, void *work, void *vm)
{
	return ((Work *)work)->last < ((MxVm *)vm)->swept_at;
}

void mx_vm_sweep_compile_tasks(MxVm *vm)
{
	g_hash_table_foreach_remove(vm->compile_tasks, is_over, vm);
}
