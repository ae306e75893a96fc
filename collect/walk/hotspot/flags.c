#include "collect/walk/hotspot/flags.h"

#define DEBUG_INFO "DebugNonSafepoints"
#define ORIGIN_MASK 15 /* 0 is the default */
#define MAX_TABLE_BYTES (1 << 20)

/* The address of the flag's entry, or 0. */
static uint64_t find_flag(const MxVm *vm, const char *name)
{
	const MxVmStructs *structs = &vm->structs;
	uint64_t table = mx_vm_read(structs, MX_VM_FLAGS, 0),
		 stride = mx_vm_where(structs, MX_VM_FLAG_SIZE);
	size_t size = MIN(mx_vm_read(structs, MX_VM_FLAG_COUNT, 0) * stride, MAX_TABLE_BYTES);
	g_autofree uint8_t *bytes = g_malloc(size + 1);
	MxCursor rest = mx_cursor(bytes, mx_memory_read_some(structs->memory, table, bytes, size)),
		 entry;

	while (stride && mx_cursor_take(&rest, stride, &entry))
		if (!g_strcmp0(mx_vm_constant_string(structs,
						     mx_vm_get(structs, MX_VM_FLAG_NAME, entry)),
			       name))
			return table + (entry.at - bytes);
	return 0;
}

static bool is_on(const MxVm *vm, uint64_t entry)
{
	uint8_t value;

	return entry &&
	       mx_memory_read(vm->structs.memory,
			      mx_vm_read(&vm->structs, MX_VM_FLAG_ADDRESS, entry), &value, 1) &&
	       value;
}

static bool set(const MxVm *vm, uint64_t entry, uint8_t value)
{
	MxMemory *memory = vm->structs.memory;

	return entry && memory->write(memory, mx_vm_read(&vm->structs, MX_VM_FLAG_ADDRESS, entry),
				      &value, 1);
}

bool mx_vm_flag(const MxVm *vm, const char *name)
{
	return is_on(vm, find_flag(vm, name));
}

void mx_vm_ask_for_debug_info(MxVm *vm)
{
	uint64_t entry = find_flag(vm, DEBUG_INFO);
	const char *outcome = "could not be set, so inlined leaves are coarse";

	if (is_on(vm, entry)) {
		outcome = "was on already";
	} else if (entry && mx_vm_read(&vm->structs, MX_VM_FLAG_ORIGIN, entry) & ORIGIN_MASK) {
		outcome = "is left off, as the JVM was told, so inlined leaves are coarse";
	} else if (set(vm, entry, true)) {
		outcome = "is turned on by mx for the code compiled while it records";
		vm->changed_flag = entry;
	}
	mx_target_note(vm->target, DEBUG_INFO " %s", outcome);
}

void mx_vm_restore_flags(MxVm *vm)
{
	/* Finding it again shows that this is still the same JVM. */
	if (vm->changed_flag && vm->changed_flag == find_flag(vm, DEBUG_INFO))
		set(vm, vm->changed_flag, false);
}
