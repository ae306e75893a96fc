#include "collect/walk/hotspot/threads.h"

#include "collect/memory/reads.h"
#include "collect/walk/hotspot/flags.h"

#define THREAD_IN_JAVA 8
#define MAX_THREADS 65536
#define MAX_NAME_BYTES 2048
#define CODER_UTF16 1

/* The way through the heap to a thread's name. */
typedef struct {
	MxReads reads;
	uint64_t bits; /* of all its wide pointers */
} Trail;

/* What was last found out about a thread. */
typedef struct {
	uint64_t stack_base, stack_size;
	char *name;
	bool may_be_stale;
	char *group, *parent; /* they never change, and so are read only until that has worked */
	Trail trail;          /* empty if it must be followed again */
} KnownThread;

MxHeapShape mx_vm_heap_shape(const MxVm *vm)
{
	MxHeapShape shape = { .compressed_pointers = mx_vm_flag(vm, "UseCompressedOops"),
			      .array_length = 12 };

	shape.coloured_pointers =
		mx_vm_flag(vm, "UseZGC") && (vm->version >= 24 || mx_vm_flag(vm, "ZGenerational"));
	if (mx_vm_flag(vm, "UseZGC"))
		shape.stale_mask = mx_vm_where(&vm->structs, shape.coloured_pointers
								     ? MX_VM_STALE_COLOURS
								     : MX_VM_STALE_ADDRESS_BITS);
	if (mx_vm_flag(vm, "UseCompactObjectHeaders"))
		shape.array_length = 8;
	else if (vm->version <= 25 && !mx_vm_flag(vm, "UseCompressedClassPointers"))
		shape.array_length = 16;
	shape.array_data = shape.array_length + 4;
	if (vm->version < 23)
		shape.array_data = (shape.array_data + 7) & ~UINT64_C(7);
	return shape;
}

/* @trail may be NULL. */
static bool read_heap(const MxVm *vm, Trail *trail, uint64_t address, void *out, size_t size)
{
	return mx_reads_take(trail ? &trail->reads : NULL, vm->structs.memory, address, out, size);
}

/* Generational ZGC shifts the address past whichever of bits 12 to 15 is set. */
static uint64_t read_wide_pointer(const MxVm *vm, uint64_t address, Trail *trail)
{
	uint64_t pointer;

	if (!read_heap(vm, trail, address, &pointer, sizeof(pointer)))
		return 0;
	if (trail)
		trail->bits |= pointer;
	return vm->heap.coloured_pointers ? pointer >> (12 + g_bit_storage(pointer >> 12 & 15))
					  : pointer;
}

/* Follows the member of @object whose offset the JVM keeps in the variable @member. */
static uint64_t follow(const MxVm *vm, uint64_t object, MxVmFieldId member, Trail *trail)
{
	const MxVmStructs *structs = &vm->structs;
	uint64_t offset = object ? mx_vm_read(structs, member, 0) : 0;
	uint32_t narrow;

	if (!offset)
		return 0;
	if (!vm->heap.compressed_pointers)
		return read_wide_pointer(vm, object + offset, trail);
	if (!read_heap(vm, trail, object + offset, &narrow, sizeof(narrow)) || !narrow)
		return 0;
	return mx_vm_read(structs, MX_VM_OOP_BASE, 0) +
	       ((uint64_t)narrow << (mx_vm_read(structs, MX_VM_OOP_SHIFT, 0) & 7));
}

static char *read_string(const MxVm *vm, uint64_t string, Trail *trail)
{
	MxMemory *memory = vm->structs.memory;
	uint64_t array = follow(vm, string, MX_VM_JAVA_STRING_VALUE, trail);
	uint64_t coder_offset = mx_vm_read(&vm->structs, MX_VM_JAVA_STRING_CODER, 0);
	gunichar2 units[MAX_NAME_BYTES];
	uint8_t bytes[MAX_NAME_BYTES], coder = CODER_UTF16;
	uint32_t length;

	if (!array ||
	    !read_heap(vm, trail, array + vm->heap.array_length, &length, sizeof(length)) ||
	    (coder_offset && !mx_memory_read(memory, string + coder_offset, &coder, 1)) ||
	    coder > CODER_UTF16)
		return NULL;

	/* Before compact strings, the array was of chars. */
	size_t size = MIN((size_t)length << !coder_offset, sizeof(bytes));

	if (!read_heap(vm, trail, array + vm->heap.array_data, bytes, size))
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

static uint64_t open_handle(const MxVm *vm, MxVmFieldId id, uint64_t thread, Trail *trail)
{
	uint64_t word;

	if (!read_heap(vm, trail, thread + mx_vm_where(&vm->structs, id), &word, sizeof(word)))
		return 0;
	/* Before 16 it is the object itself. */
	return vm->version >= 16 ? read_wide_pointer(vm, word, trail) : word;
}

static bool is_object_of(const MxVm *vm, uint64_t object, uint64_t thread)
{
	uint64_t offset = mx_vm_read(&vm->structs, MX_VM_JAVA_THREAD_PEER, 0);

	return !offset || mx_memory_word(vm->structs.memory, object + offset) == thread;
}

/*
 * ZGC leaves a handle at an object's old place until it is used. A thread that renames itself has
 * just used that of its current object, which is another only while it runs a virtual thread.
 */
static uint64_t thread_object(const MxVm *vm, uint64_t thread, Trail *trail)
{
	if (!vm->heap.stale_mask)
		return open_handle(vm, MX_VM_THREAD_OBJECT, thread, trail);

	uint64_t object = mx_vm_has(&vm->structs, MX_VM_THREAD_CURRENT_OBJECT)
				  ? open_handle(vm, MX_VM_THREAD_CURRENT_OBJECT, thread, trail)
				  : 0;

	if (object && is_object_of(vm, object, thread))
		return object;
	object = open_handle(vm, MX_VM_THREAD_OBJECT, thread, trail);
	return is_object_of(vm, object, thread) ? object : 0;
}

static void read_groups(MxVm *vm, uint64_t object, KnownThread *known)
{
	uint64_t holder = mx_vm_has(&vm->structs, MX_VM_JAVA_THREAD_HOLDER)
				  ? follow(vm, object, MX_VM_JAVA_THREAD_HOLDER, NULL)
				  : object;
	uint64_t group = follow(vm, holder, MX_VM_JAVA_THREAD_GROUP, NULL);
	uint64_t parent = follow(vm, group, MX_VM_JAVA_GROUP_PARENT, NULL);

	g_free(known->group);
	g_free(known->parent);
	known->group = read_string(vm, follow(vm, group, MX_VM_JAVA_GROUP_NAME, NULL), NULL);
	known->parent = read_string(vm, follow(vm, parent, MX_VM_JAVA_GROUP_NAME, NULL), NULL)
				?: g_strdup("");
}

/* Only the system's group has no parent, unless a collection has hidden it. */
static bool has_groups(const KnownThread *known)
{
	return known->group && *known->group &&
	       (*known->parent || g_str_equal(known->group, "system"));
}

static void free_known(void *data)
{
	g_autofree KnownThread *known = data;

	g_free(known->name);
	g_free(known->group);
	g_free(known->parent);
	mx_reads_clear(&known->trail.reads);
}

static bool read_identity(MxVm *vm, uint64_t thread, KnownThread *known)
{
	const MxVmStructs *structs = &vm->structs;
	MxReads *reads = &known->trail.reads;
	bool had_groups = has_groups(known);

	mx_reads_clear(reads);
	mx_reads_take(reads, structs->memory,
		      thread + mx_vm_where(structs, MX_VM_THREAD_STACK_BASE), &known->stack_base,
		      sizeof(known->stack_base));
	known->stack_size = mx_vm_read(structs, MX_VM_THREAD_STACK_SIZE, thread);

	uint64_t object = thread_object(vm, thread, &known->trail);

	known->trail.bits = 0;
	g_free(known->name);
	known->name = read_string(vm, follow(vm, object, MX_VM_JAVA_THREAD_NAME, &known->trail),
				  &known->trail);
	known->may_be_stale =
		vm->heap.stale_mask &&
		known->trail.bits & mx_memory_word(structs->memory, vm->heap.stale_mask);
	if (!had_groups)
		read_groups(vm, object, known);
	/* Hardly anything uses the pointer to a group's name, so ZGC may leave it stale. */
	if (!known->group && vm->heap.stale_mask)
		known->group = g_strdup("");
	/* A collection may have moved the objects meanwhile. */
	if (known->name && *known->name && known->group &&
	    mx_reads_still_hold(reads, structs->memory))
		return true;
	mx_reads_clear(reads);
	if (!had_groups)
		g_clear_pointer(&known->group, g_free);
	return false;
}

static bool look_again(MxVm *vm, uint64_t sp, MxRuntimeThread *thread)
{
	const MxVmStructs *structs = &vm->structs;

	if (!thread->handle || !owns_stack(structs, thread->handle, sp)) {
		thread->handle = find_thread(structs, sp);
		g_clear_pointer(&thread->own, free_known);
	}
	thread->user_mode = (MxUserMode){ 0 };
	if (!thread->handle)
		return false;

	KnownThread *known = thread->own = thread->own ?: g_new0(KnownThread, 1);
	bool is_read = read_identity(vm, thread->handle, known);

	thread->free_own = free_known;
	if (mx_vm_has(structs, MX_VM_THREAD_STATE))
		thread->user_mode = (MxUserMode){
			thread->handle + mx_vm_where(structs, MX_VM_THREAD_STATE), THREAD_IN_JAVA,
			thread->handle + mx_vm_where(structs, MX_VM_THREAD_STACK_BASE),
			known->stack_base
		};
	if (known->name && strstr(known->name, " CompilerThread"))
		thread->role = g_str_has_prefix(known->name, "C1") ? MX_THREAD_COMPILER
								   : MX_THREAD_TOP_COMPILER;
	return is_read;
}

static bool is_unchanged(const MxVm *vm, uint64_t sp, const KnownThread *known)
{
	return known && has_groups(known) && known->stack_base - sp - 1 < known->stack_size &&
	       mx_reads_still_hold(&known->trail.reads, vm->structs.memory);
}

bool mx_vm_identify_thread(MxVm *vm, uint64_t sp, MxRuntimeThread *thread,
			   MxThreadIdentity *identity)
{
	bool was_known = thread->handle;

	if (!is_unchanged(vm, sp, thread->own) && !look_again(vm, sp, thread))
		return false;

	const KnownThread *known = thread->own;

	identity->name = g_strdup(known->name);
	identity->may_be_stale = known->may_be_stale;
	identity->group = g_strdup(known->group);
	identity->parent = g_strdup(known->parent);
	/* The main thread ends its life as another Java thread, which is no name for what it did.
	 */
	return !was_known || !g_str_equal(known->name, "DestroyJavaVM");
}
