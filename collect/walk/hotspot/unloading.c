#include "collect/walk/hotspot/unloading.h"

#include "collect/system/clock.h"

#define COUNTER "java.cls.unloadedClasses"
#define MAX_PERF_DATA_BYTES (32 << 10)

/* What comes before a counter's name in the JVM's performance data. */
typedef struct {
	uint32_t size, name_offset, vector_length;
	uint8_t type, flags, units, variability;
	uint32_t data_offset;
} PerfDataEntry;

/* 0 under -XX:-UsePerfData. */
static uint64_t find_counter(const MxVmStructs *structs)
{
	uint64_t start = mx_vm_read(structs, MX_VM_PERF_DATA, 0);
	g_autofree char *data = g_malloc(MAX_PERF_DATA_BYTES);
	size_t size = mx_memory_read_some(structs->memory, start, data, MAX_PERF_DATA_BYTES);
	const char *name = memmem(data, size, COUNTER, sizeof(COUNTER));
	PerfDataEntry entry;

	if (!name || (size_t)(name - data) < sizeof(entry))
		return 0;
	memcpy(&entry, name - sizeof(entry), sizeof(entry));
	return entry.name_offset == sizeof(entry) && entry.type == 'J'
		       ? start + (name - data) - sizeof(entry) + entry.data_offset
		       : 0;
}

/* Once a class has been redefined, its old methods are freed without a sign. */
static bool read_count(MxVm *vm, uint64_t *count)
{
	const MxVmStructs *structs = &vm->structs;
	bool is_flag = !mx_vm_has(structs, MX_VM_REDEFINITIONS);
	const struct iovec ranges[] = {
		mx_memory_range(vm->unloading.counter, MX_WORD),
		mx_memory_range(
			mx_vm_where(structs, is_flag ? MX_VM_REDEFINED : MX_VM_REDEFINITIONS),
			MX_WORD),
	};
	uint64_t words[G_N_ELEMENTS(ranges)];

	if (structs->memory->gather(structs->memory, ranges, G_N_ELEMENTS(ranges), words) !=
	    sizeof(words))
		return false;
	*count = words[0];
	return !(is_flag ? (uint8_t)words[1] : words[1]);
}

int64_t mx_vm_last_unloading(MxVm *vm)
{
	MxUnloading *unloading = &vm->unloading;
	const MxRound *round = vm->target->round;
	uint64_t count;

	if (!unloading->round)
		unloading->counter = find_counter(&vm->structs);
	if (unloading->counter && unloading->round != round->number) {
		if (!read_count(vm, &count))
			unloading->counter = 0;
		else if (count != unloading->count)
			unloading->time = mx_clock_now() - round->origin;
		unloading->count = unloading->counter ? count : 0;
	}
	unloading->round = round->number;
	return unloading->counter ? MIN(unloading->time, vm->last_operation) : vm->last_operation;
}
