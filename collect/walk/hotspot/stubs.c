#include "collect/walk/hotspot/stubs.h"

#define MAX_STUBS 4096

typedef struct {
	uint64_t start, end, name;
	uint32_t code_id;
} Stub;

/* StubCodeDesc is not in the exported tables. In 8 it has an index before the addresses. */
static void read_new_stubs(MxVm *vm)
{
	GArray *stubs = vm->stubs = vm->stubs ?: g_array_new(FALSE, FALSE, sizeof(Stub));
	uint64_t head = mx_vm_read(&vm->structs, MX_VM_STUB_LIST, 0), newest = 0;
	struct {
		uint64_t next, group, name, rest[3];
	} desc;

	for (uint64_t at = head; at && at != vm->newest_stub && stubs->len < MAX_STUBS;
	     at = desc.next) {
		if (!mx_memory_read(vm->structs.memory, at, &desc, sizeof(desc)))
			break;

		const uint64_t *span = desc.rest + (vm->version == 8);
		Stub stub = { span[0], span[1], desc.name, 0 };

		/* The newest has no end while it is being generated. */
		if (stub.end && !newest)
			newest = at;
		g_array_append_val(stubs, stub);
	}
	vm->newest_stub = newest ?: vm->newest_stub;
}

static Stub *find_known(const GArray *stubs, uint64_t pc)
{
	for (guint i = 0; stubs && i < stubs->len; i++) {
		Stub *stub = &g_array_index(stubs, Stub, i);

		if (stub->start <= pc && pc < stub->end)
			return stub;
	}
	return NULL;
}

bool mx_stubs_find(MxVm *vm, uint64_t pc, uint32_t *code_id, uint64_t *start)
{
	Stub *stub = find_known(vm->stubs, pc);
	char name[64];

	if (!stub) {
		read_new_stubs(vm);
		stub = find_known(vm->stubs, pc);
	}
	if (!stub)
		return false;
	if (!stub->code_id) {
		mx_memory_string(vm->structs.memory, stub->name, name, sizeof(name));
		stub->code_id = mx_jitmap_add_code(
			vm->target->jitmap,
			(MxCodeRecord){ .time = vm->target->round->time,
					.type = MX_CODE_STUB,
					.start = stub->start,
					.size = stub->end - stub->start,
					.name = mx_vm_constant_string(&vm->structs, stub->name)
							?: name });
		mx_jitmap_copy_code(vm->target->jitmap, stub->code_id, vm->structs.memory,
				    stub->start, stub->end - stub->start);
	}
	*code_id = stub->code_id;
	*start = stub->start;
	return true;
}
