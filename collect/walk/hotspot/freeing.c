#include "collect/walk/hotspot/freeing.h"

#include "collect/system/clock.h"
#include "collect/walk/hotspot/eventlog.h"
#include "collect/walk/hotspot/flags.h"
#include "collect/walk/hotspot/perf_data.h"
#include "collect/walk/hotspot/safepoints.h"
#include "common/base/units.h"

#define COUNTER "java.cls.unloadedClasses"
/* To free a class, and to load and run another in its place, takes longer. */
#define QUICKEST_REUSE (10 * MX_MILLISECOND)

typedef struct {
	bool classes, code;
} Changes;

/* Reads the word at each address that is not 0, in one system call. */
static bool read_words(MxMemory *memory, const uint64_t *addresses, size_t count, uint64_t *words)
{
	struct iovec ranges[count];
	uint64_t got[count];
	size_t wanted = 0;

	for (size_t i = 0; i < count; i++)
		if (addresses[i])
			ranges[wanted++] = mx_memory_range(addresses[i], MX_WORD);
	if (!wanted || memory->gather(memory, ranges, wanted, got) != wanted * MX_WORD)
		return false;
	for (size_t i = 0, next = 0; i < count; i++)
		words[i] = addresses[i] ? got[next++] : 0;
	return true;
}

/* Without PerfData, the log of unloaded classes counts the first few. Most programs have none. */
static uint64_t find_counter(MxVm *vm, uint32_t *most)
{
	uint64_t counter = mx_perf_data_find(&vm->structs, COUNTER);
	g_autofree MxEventLog *log = counter ? NULL : mx_event_log_open(vm, MX_VM_UNLOADING_LOG);

	*most = UINT32_MAX;
	return log ? mx_event_log_counter(log, most) : counter;
}

/*
 * JDK 8 and 11 have no such log. Except under CMS and Shenandoah, they unload only in a full
 * collection or when G1 advances its unloading clock. In the heap, the count of full collections
 * lies right after the exported count of all.
 */
static uint64_t find_full_collections(const MxVm *vm)
{
	const MxVmStructs *structs = &vm->structs;

	if (!mx_vm_has(structs, MX_VM_UNLOADING_CLOCK) || !mx_vm_has(structs, MX_VM_JAVA_HEAP) ||
	    !mx_vm_has(structs, MX_VM_COLLECTIONS) || mx_vm_flag(vm, "UseConcMarkSweepGC") ||
	    mx_vm_flag(vm, "UseShenandoahGC"))
		return 0;

	uint64_t heap = mx_vm_read(structs, MX_VM_JAVA_HEAP, 0);

	return heap ? heap + mx_vm_where(structs, MX_VM_COLLECTIONS) + sizeof(uint32_t) : 0;
}

/* Whether any collection must be taken to have unloaded classes. */
static bool has_no_count(const MxFreeing *freeing)
{
	return !freeing->counter && !freeing->full_collections;
}

static Changes read_counts(MxVm *vm)
{
	const MxVmStructs *structs = &vm->structs;
	MxFreeing *freeing = &vm->freeing;
	bool is_flag = !mx_vm_has(structs, MX_VM_REDEFINITIONS), is_first = !freeing->read_at;

	if (is_first) {
		freeing->counter = find_counter(vm, &freeing->most);
		freeing->full_collections = freeing->counter ? 0 : find_full_collections(vm);
	} else if (freeing->classes >= freeing->most) {
		freeing->counter = 0;
	}

	const uint64_t addresses[] = {
		freeing->counter,
		mx_vm_where(structs, MX_VM_CODE_FREEINGS),
		mx_vm_where(structs, is_flag ? MX_VM_REDEFINED : MX_VM_REDEFINITIONS),
		freeing->full_collections,
		freeing->full_collections ? mx_vm_where(structs, MX_VM_UNLOADING_CLOCK) : 0,
	};
	uint64_t words[G_N_ELEMENTS(addresses)] = { freeing->classes, freeing->code };
	bool is_read = read_words(structs->memory, addresses, G_N_ELEMENTS(addresses), words);
	uint32_t unloadings = is_read ? words[3] << 8 | (uint8_t)words[4] : freeing->unloadings;
	bool has_unloaded = freeing->counter ? (uint32_t)words[0] != freeing->classes
					     : unloadings != freeing->unloadings;
	Changes changes = { !is_first && has_unloaded,
			    !is_first && (uint32_t)words[1] != freeing->code };

	if (is_read || is_first)
		freeing->read_at = MAX(mx_clock_now() - vm->target->round->origin, 1);
	freeing->classes = (uint32_t)words[0];
	freeing->code = (uint32_t)words[1];
	freeing->unloadings = unloadings;
	/* Once a class has been redefined, its old methods are freed without a sign. */
	freeing->counts_all =
		freeing->counter && freeing->classes < freeing->most && addresses[2] &&
		(is_read ? !(is_flag ? (uint8_t)words[2] : words[2]) : freeing->counts_all);
	return changes;
}

static void note(MxFreeing *freeing, Changes changes, int64_t time)
{
	/* Classes go with their code, so without their own count that is a sign. */
	if (changes.classes || (has_no_count(freeing) && changes.code))
		freeing->classes_at = MAX(freeing->classes_at, time);
	if (changes.classes || changes.code)
		freeing->code_at = MAX(freeing->code_at, time);
}

void mx_freeing_poll(MxVm *vm)
{
	if (vm->freeing.round == vm->target->round->number)
		return;
	vm->freeing.round = vm->target->round->number;

	Changes changes = read_counts(vm);
	int64_t last_collection = vm->last_collection;

	mx_safepoints_poll(vm);
	/* Their code may be freed much later. */
	changes.classes |= has_no_count(&vm->freeing) && vm->last_collection != last_collection;
	/* What a later sample is in was in use at the last operation, and so is still there. */
	note(&vm->freeing, changes, vm->last_operation);
}

void mx_freeing_update(MxVm *vm)
{
	Changes changes = read_counts(vm);

	note(&vm->freeing, changes, vm->freeing.read_at);
}

int64_t mx_freeing_of_methods(const MxVm *vm)
{
	if (!vm->freeing.counts_all)
		return vm->last_operation;
	return vm->freeing.classes ? vm->freeing.classes_at : INT64_MIN;
}

bool mx_freeing_is_unseen(const MxVm *vm)
{
	bool may_unload = vm->freeing.counter ? vm->freeing.classes : vm->freeing.classes_at;

	return vm->structs.memory->gone && may_unload &&
	       vm->target->round->time - vm->freeing.read_at > QUICKEST_REUSE;
}
