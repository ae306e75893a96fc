#include "collect/walk/hotspot/blocks.h"

#include "collect/walk/hotspot/codecache.h"

#define MAX_MAP_BYTES (64 << 20)
#define STRETCH 32

/* The end of a CodeHeap, which is not in the exported tables. Any allocation or release changes it.
 */
typedef struct {
	uint64_t segment_shift;
	uint64_t used_segments;
	uint64_t free_list[3];
	uint64_t counters[12];
} Summary;

typedef struct {
	Summary summary;
	GByteArray *map;
} Copy;

struct MxBlocks {
	Copy copies[MX_MAX_CODE_HEAPS];
	GByteArray *spare;
};

MxBlocks *mx_blocks_new(void)
{
	MxBlocks *blocks = g_new0(MxBlocks, 1);

	for (size_t i = 0; i < MX_MAX_CODE_HEAPS; i++)
		blocks->copies[i].map = g_byte_array_new();
	blocks->spare = g_byte_array_new();
	return blocks;
}

void mx_blocks_free(MxBlocks *blocks)
{
	for (size_t i = 0; i < MX_MAX_CODE_HEAPS; i++)
		g_byte_array_unref(blocks->copies[i].map);
	g_byte_array_unref(blocks->spare);
	g_free(blocks);
}

/* A block starts where the map has a 0. */
static void compare_maps(MxVm *vm, const MxCodeHeap *heap, const GByteArray *old,
			 const GByteArray *new, MxBlockFunc notice)
{
	for (size_t start = 0; start < new->len; start += STRETCH) {
		size_t end = MIN(start + STRETCH, new->len);

		if (end <= old->len && !memcmp(old->data + start, new->data + start, end - start))
			continue;
		for (size_t i = start; i < end; i++)
			if (!new->data[i] || (i < old->len && !old->data[i]))
				notice(vm, heap->memory.start + (i << heap->shift), !new->data[i]);
	}
}

static bool scan_heap(MxVm *vm, const MxCodeHeap *heap, Copy *copy, GByteArray **spare,
		      MxBlockFunc notice)
{
	const MxVmStructs *structs = &vm->structs;
	uint64_t first = mx_vm_where(structs, MX_VM_HEAP_SEGMENT_SHIFT);
	Summary old = copy->summary, *new = &copy->summary;
	GByteArray *map = *spare;

	if (!mx_memory_read(structs->memory, heap->address + first, new,
			    MIN(mx_vm_where(structs, MX_VM_HEAP_SIZE) - first, sizeof(*new))) ||
	    !memcmp(&old, new, sizeof(old)))
		return false;
	g_byte_array_set_size(map, MIN(new->used_segments, MAX_MAP_BYTES));
	if (mx_memory_read(structs->memory, heap->segmap, map->data, map->len)) {
		compare_maps(vm, heap, copy->map, map, notice);
		*spare = copy->map;
		copy->map = map;
	}
	return memcmp(old.free_list, new->free_list, sizeof(old.free_list)) != 0;
}

bool mx_blocks_scan(MxVm *vm, MxBlocks *blocks, MxBlockFunc notice)
{
	const MxCodeHeap *heap;
	bool reused = false, is_segmented = mx_code_cache_heap(vm->code_cache, 1);

	for (size_t i = 0; (heap = mx_code_cache_heap(vm->code_cache, i)); i++) {
		bool is_for_stubs = is_segmented && heap->memory.start <= vm->call_stub_return &&
				    vm->call_stub_return < heap->memory.end;

		reused |= scan_heap(vm, heap, &blocks->copies[i], &blocks->spare, notice) &&
			  !is_for_stubs;
	}
	return reused;
}
