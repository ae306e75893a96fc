#include "collect/walk/hotspot/scopes.h"

#include "collect/walk/hotspot/methods.h"

#define MAX_SPAN_BYTES (16 << 20)

typedef struct {
	MxCursor pcs, scopes, metadata;
} DebugInfo;

static size_t size_of(MxCodeSpan span)
{
	return span.end - span.start <= MAX_SPAN_BYTES ? span.end - span.start : 0;
}

static bool get_debug_info(MxVm *vm, MxBlob *blob, DebugInfo *info)
{
	const struct iovec ranges[] = {
		mx_memory_range(blob->pcs.start, size_of(blob->pcs)),
		mx_memory_range(blob->scopes.start, size_of(blob->scopes)),
		mx_memory_range(blob->metadata.start, size_of(blob->metadata)),
	};
	size_t size = ranges[0].iov_len + ranges[1].iov_len + ranges[2].iov_len;
	MxMemory *memory = vm->structs.memory;

	if (!blob->debug_info && size) {
		blob->debug_info = g_malloc(size);
		if (memory->gather(memory, ranges, G_N_ELEMENTS(ranges), blob->debug_info) != size)
			g_clear_pointer(&blob->debug_info, g_free);
	}
	if (!blob->debug_info)
		return false;
	info->metadata = mx_cursor(blob->debug_info, size);
	return mx_cursor_take(&info->metadata, ranges[0].iov_len, &info->pcs) &&
	       mx_cursor_take(&info->metadata, ranges[1].iov_len, &info->scopes);
}

/* Finds the first PcDesc at or after @offset. */
static bool find_desc(const MxVmStructs *structs, MxCursor pcs, int64_t offset, MxCursor *desc)
{
	size_t stride = MAX(mx_vm_where(structs, MX_VM_PCDESC_SIZE), 1);
	size_t low = 0, count = mx_cursor_left(&pcs) / stride;

	for (size_t high = count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if ((int64_t)mx_vm_get(structs, MX_VM_PCDESC_PC,
				       mx_cursor(pcs.at + middle * stride, stride)) < offset)
			low = middle + 1;
		else
			high = middle;
	}
	if (low < count)
		*desc = mx_cursor(pcs.at + low * stride, stride);
	return low < count;
}

bool mx_blob_describes(MxVm *vm, MxBlob *blob, uint64_t pc)
{
	uint64_t offset = pc - blob->code.start;
	DebugInfo info;
	MxCursor desc;

	return get_debug_info(vm, blob, &info) &&
	       find_desc(&vm->structs, info.pcs, (int64_t)offset, &desc) &&
	       mx_vm_get(&vm->structs, MX_VM_PCDESC_PC, desc) == offset;
}

typedef struct {
	uint64_t method;
	int32_t bci;
} ScopePlace;

/* Reads the scope at @offset, and leaves its caller's offset there. */
static bool read_place(const MxVm *vm, DebugInfo info, uint32_t *offset, ScopePlace *place)
{
	MxCursor before;
	uint32_t index, bci;

	if (!mx_cursor_take(&info.scopes, *offset, &before) ||
	    !mx_vm_unsigned5(vm, &info.scopes, offset) ||
	    !mx_vm_unsigned5(vm, &info.scopes, &index) || !mx_vm_unsigned5(vm, &info.scopes, &bci))
		return false;
	place->bci = (int32_t)(bci - 1);
	return mx_cursor_take(&info.metadata, (index - UINT64_C(1)) * MX_WORD, &before) &&
	       mx_cursor_copy(&info.metadata, &place->method, sizeof(place->method));
}

/* Fills @places, innermost first, and returns how many there are. */
static size_t read_places(const MxVm *vm, DebugInfo info, MxCursor desc, ScopePlace *places)
{
	size_t depth = 0;

	for (uint32_t offset = mx_vm_get(&vm->structs, MX_VM_PCDESC_SCOPE, desc); offset; depth++)
		if (depth == MX_MAX_INLINE_DEPTH || !read_place(vm, info, &offset, &places[depth]))
			return 0;
	return depth;
}

/* What follows the last description, as an epilogue may, is the method's own code at that place. */
static size_t find_places(MxVm *vm, MxBlob *blob, uint64_t pc, ScopePlace *places)
{
	size_t stride = MAX(mx_vm_where(&vm->structs, MX_VM_PCDESC_SIZE), 1), depth = 0;
	DebugInfo info;
	MxCursor desc;

	if (!get_debug_info(vm, blob, &info) ||
	    !find_desc(&vm->structs, info.pcs, (int64_t)(pc - blob->code.start), &desc))
		return 0;
	if ((depth = read_places(vm, info, desc, places)) || desc.at == info.pcs.at)
		return depth;
	if ((depth = read_places(vm, info, mx_cursor(desc.at - stride, stride), places)))
		places[0] = places[depth - 1];
	return MIN(depth, 1);
}

uint32_t mx_blob_scope(MxVm *vm, MxBlob *blob, uint64_t pc)
{
	ScopePlace places[MX_MAX_INLINE_DEPTH];
	/* The next description after a prologue is of whatever was inlined first. */
	size_t depth = pc >= blob->frame_complete ? find_places(vm, blob, pc, places) : 0;
	uint32_t scope = 0;

	if (!depth && blob->is_method && !blob->is_wrapper)
		places[depth++] = (ScopePlace){ blob->method, -1 };
	while (depth--) {
		const MxJavaMethod *method = mx_vm_running_method(vm, places[depth].method);

		if (!method)
			break;
		scope = mx_vm_scope(vm, scope, method, places[depth].bci);
	}
	return scope;
}
