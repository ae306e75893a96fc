#include "collect/walk/hotspot/threads.h"

#include "collect/walk/hotspot/flags.h"

#define THREAD_IN_JAVA 8
#define MAX_THREADS 65536
#define MAX_NAME_BYTES 2048
#define CODER_UTF16 1

MxHeapShape mx_vm_heap_shape(const MxVm *vm)
{
	MxHeapShape shape = { .compressed_pointers = mx_vm_flag(vm, "UseCompressedOops"),
			      .array_length = 12 };

	shape.coloured_pointers =
		mx_vm_flag(vm, "UseZGC") && (vm->version >= 24 || mx_vm_flag(vm, "ZGenerational"));
	if (mx_vm_flag(vm, "UseCompactObjectHeaders"))
		shape.array_length = 8;
	else if (vm->version <= 25 && !mx_vm_flag(vm, "UseCompressedClassPointers"))
		shape.array_length = 16;
	shape.array_data = shape.array_length + 4;
	if (vm->version < 23)
		shape.array_data = (shape.array_data + 7) & ~UINT64_C(7);
	return shape;
}

/* Generational ZGC shifts the address past whichever of bits 12 to 15 is set. */
static uint64_t read_wide_pointer(const MxVm *vm, uint64_t address)
{
	uint64_t pointer = mx_memory_word(vm->structs.memory, address);

	return vm->heap.coloured_pointers ? pointer >> (12 + g_bit_storage(pointer >> 12 & 15))
					  : pointer;
}

/* Follows the member of @object whose offset the JVM keeps in the variable @member. */
static uint64_t follow(const MxVm *vm, uint64_t object, MxVmFieldId member)
{
	const MxVmStructs *structs = &vm->structs;
	uint64_t offset = object ? mx_vm_read(structs, member, 0) : 0;
	uint32_t narrow;

	if (!offset)
		return 0;
	if (!vm->heap.compressed_pointers)
		return read_wide_pointer(vm, object + offset);
	if (!mx_memory_read(structs->memory, object + offset, &narrow, sizeof(narrow)) || !narrow)
		return 0;
	return mx_vm_read(structs, MX_VM_OOP_BASE, 0) +
	       ((uint64_t)narrow << (mx_vm_read(structs, MX_VM_OOP_SHIFT, 0) & 7));
}

static char *read_string(const MxVm *vm, uint64_t string)
{
	MxMemory *memory = vm->structs.memory;
	uint64_t array = follow(vm, string, MX_VM_JAVA_STRING_VALUE);
	uint64_t coder_offset = mx_vm_read(&vm->structs, MX_VM_JAVA_STRING_CODER, 0);
	gunichar2 units[MAX_NAME_BYTES];
	uint8_t bytes[MAX_NAME_BYTES], coder = CODER_UTF16;
	uint32_t length;

	if (!array ||
	    !mx_memory_read(memory, array + vm->heap.array_length, &length, sizeof(length)) ||
	    (coder_offset && !mx_memory_read(memory, string + coder_offset, &coder, 1)) ||
	    coder > CODER_UTF16)
		return NULL;

	/* Before compact strings, the array was of chars. */
	size_t size = MIN((size_t)length << !coder_offset, sizeof(bytes));

	if (!mx_memory_read(memory, array + vm->heap.array_data, bytes, size))
		return NULL;
	for (size_t i = 0; i < size >> coder; i++)
		units[i] = coder ? bytes[2 * i] | bytes[2 * i + 1] << 8 : bytes[i];
	return g_utf16_to_utf8(units, (glong)(size >> coder), NULL, NULL, NULL);
}

static bool owns_stack(const MxVmStructs *structs, uint64_t thread, uint64_t sp)
{
	uint64_t base = mx_vm_read(structs, MX_VM_THREAD_STACK_BASE, thread);

	return sp < base && base - sp <= mx_vm_read(structs, MX_VM_THREAD_STACK_SIZE, thread);
}

/* By its stack, since the JVM may know its TID in another pid namespace. Newest first. */
static uint64_t find_thread(const MxVmStructs *structs, uint64_t sp)
{
	uint64_t list = mx_vm_read(structs, MX_VM_THREAD_LIST, 0);
	size_t count = list ? MIN(mx_vm_read(structs, MX_VM_LIST_LENGTH, list), MAX_THREADS) : 0;
	g_autofree uint64_t *threads = g_new(uint64_t, count + 1);

	if (count && mx_memory_read(structs->memory, mx_vm_read(structs, MX_VM_LIST_THREADS, list),
				    threads, count * MX_WORD))
		while (count--)
			if (owns_stack(structs, threads[count], sp))
				return threads[count];

	uint64_t thread = mx_vm_read(structs, MX_VM_FIRST_THREAD, 0);

	for (int i = 0; thread && i < MAX_THREADS;
	     i++, thread = mx_vm_read(structs, MX_VM_THREAD_NEXT, thread))
		if (owns_stack(structs, thread, sp))
			return thread;
	return 0;
}

static uint64_t thread_object(const MxVm *vm, uint64_t thread)
{
	uint64_t object = mx_vm_read(&vm->structs, MX_VM_THREAD_OBJECT, thread);

	/* From 16 on it is a handle. */
	return vm->version >= 16 ? read_wide_pointer(vm, object) : object;
}

/* They never change, and so are read only until that has worked. */
static void find_groups(MxVm *vm, uint64_t object, const MxRuntimeThread *thread,
			MxThreadIdentity *identity)
{
	char **known = thread->own;

	if (known) {
		identity->group = g_strdup(known[0]);
		identity->parent = g_strdup(known[1]);
		return;
	}

	uint64_t holder = mx_vm_has(&vm->structs, MX_VM_JAVA_THREAD_HOLDER)
				  ? follow(vm, object, MX_VM_JAVA_THREAD_HOLDER)
				  : object;
	uint64_t group = follow(vm, holder, MX_VM_JAVA_THREAD_GROUP);

	identity->group = read_string(vm, follow(vm, group, MX_VM_JAVA_GROUP_NAME));
	identity->parent = read_string(vm, follow(vm, follow(vm, group, MX_VM_JAVA_GROUP_PARENT),
						  MX_VM_JAVA_GROUP_NAME))
				   ?: g_strdup("");
}

static void keep_groups(MxRuntimeThread *thread, const MxThreadIdentity *identity)
{
	/* Only the system's group has no parent, unless a collection has hidden it. */
	if (thread->own || !(*identity->parent || g_str_equal(identity->group, "system")))
		return;
	thread->own = g_strdupv((char *[]){ identity->group, identity->parent, NULL });
	thread->free_own = (GDestroyNotify)g_strfreev;
}

bool mx_vm_identify_thread(MxVm *vm, uint64_t sp, MxRuntimeThread *thread,
			   MxThreadIdentity *identity)
{
	bool was_known = thread->handle;

	if (!thread->handle || !owns_stack(&vm->structs, thread->handle, sp)) {
		thread->handle = find_thread(&vm->structs, sp);
		g_strfreev(g_steal_pointer(&thread->own));
	}
	thread->user_mode = (MxUserMode){ 0 };
	if (!thread->handle)
		return false;
	if (mx_vm_has(&vm->structs, MX_VM_THREAD_STATE))
		thread->user_mode = (MxUserMode){
			thread->handle + mx_vm_where(&vm->structs, MX_VM_THREAD_STATE),
			THREAD_IN_JAVA,
			thread->handle + mx_vm_where(&vm->structs, MX_VM_THREAD_STACK_BASE),
			mx_vm_read(&vm->structs, MX_VM_THREAD_STACK_BASE, thread->handle)
		};

	uint64_t object = thread_object(vm, thread->handle);
	uint64_t name = follow(vm, object, MX_VM_JAVA_THREAD_NAME);

	identity->name = read_string(vm, name);
	find_groups(vm, object, thread, identity);
	if (identity->name && strstr(identity->name, " CompilerThread"))
		thread->role = g_str_has_prefix(identity->name, "C1") ? MX_THREAD_COMPILER
								      : MX_THREAD_TOP_COMPILER;
	/* The main thread ends its life as another Java thread, which is no name for what it did.
	 */
	if (was_known && !g_strcmp0(identity->name, "DestroyJavaVM"))
		return false;
	/* A collection may have moved the objects meanwhile. */
	if (!identity->name || !*identity->name || !identity->group ||
	    object != thread_object(vm, thread->handle) ||
	    name != follow(vm, object, MX_VM_JAVA_THREAD_NAME))
		return false;
	keep_groups(thread, identity);
	return true;
}
