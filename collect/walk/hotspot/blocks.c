#include "collect/walk/hotspot/blocks.h"

#include "collect/walk/hotspot/codecache.h"

#define MAX_MAP_BYTES (64 << 20)
#define STRETCH 32
/* The end of the old map, which may have been read while it was being written. */
#define OVERLAP (32 * STRETCH)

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
} SegmentMapCopy;

struct MxCodeBlocks {
	SegmentMapCopy copies[MX_MAX_CODE_HEAPS];
	GByteArray *spare;
};

MxCodeBlocks *mx_code_blocks_new(void)
{
	MxCodeBlocks *blocks = g_new0(MxCodeBlocks, 1);

	for (size_t i = 0; i < MX_MAX_CODE_HEAPS; i++)
		blocks->copies[i].map = g_byte_array_new();
	blocks->spare = g_byte_array_new();
	return blocks;
}

void mx_code_blocks_free(MxCodeBlocks *blocks)
{
	for (size_t i = 0; i < MX_MAX_CODE_HEAPS; i++)
		g_byte_array_unref(blocks->copies[i].map);
	g_byte_array_unref(blocks->spare);
	g_free(blocks);
}

/* A block starts where the map has a 0. @new is the map from @first on. */
static void compare_maps(MxVm *vm, const MxCodeHeap *heap, const GByteArray *old, size_t first,
			 const GByteArray *new, MxBlockFunc notice)
{
	for (size_t start = first; start < first + new->len; start += STRETCH) {
		size_t end = MIN(start + STRETCH, first + new->len);

		if (end <= old->len &&
		    !memcmp(old->data + start, new->data + start - first, end - start))
			continue;
		for (size_t i = start; i < end; i++)
			if (!new->data[i - first] || (i < old->len && !old->data[i]))
				notice(vm, heap->memory.start + (i << heap->shift),
				       !new->data[i - first]);
	}
}

/* Which word counts the free segments differs by version, but the others are pointers. */
static uint64_t free_room(const Summary *summary)
{
	uint64_t room = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(summary->free_list); i++)
		room += summary->free_list[i] <= MAX_MAP_BYTES ? summary->free_list[i] : 0;
	return room;
}

static MxBlockChanges scan_heap(MxVm *vm, const MxCodeHeap *heap, const Summary *new,
				SegmentMapCopy *copy, GByteArray *part, MxBlockFunc notice)
{
	const Summary *old = &copy->summary;
	MxBlockChanges changes = { memcmp(old->free_list, new->free_list, sizeof(new->free_list)) !=
					   0,
				   free_room(new) > free_room(old) };
	size_t size = MIN(new->used_segments, MAX_MAP_BYTES), known = MIN(size, copy->map->len);
	/* Unless the free list has changed, blocks have only been added at the end. */
	size_t first = changes.reused ? 0 : (known - MIN(known, OVERLAP)) / STRETCH * STRETCH;

	copy->summary = *new;
	g_byte_array_set_size(part, size - first);
	if (mx_memory_read(vm->structs.memory, heap->segmap + first, part->data, part->len)) {
		compare_maps(vm, heap, copy->map, first, part, notice);
		g_byte_array_append(g_byte_array_set_size(copy->map, first), part->data, part->len);
	}
	return changes;
}

MxBlockChanges mx_code_blocks_scan(MxVm *vm, MxCodeBlocks *blocks, MxBlockFunc notice)
{
	const MxVmStructs *structs = &vm->structs;
	uint64_t offset = mx_vm_where(structs, MX_VM_HEAP_SEGMENT_SHIFT);
	size_t size = MIN(mx_vm_where(structs, MX_VM_HEAP_SIZE) - offset, sizeof(Summary)),
	       count = 0;
	struct iovec ranges[MX_MAX_CODE_HEAPS];
	uint8_t bytes[MX_MAX_CODE_HEAPS * sizeof(Summary)];
	MxBlockChanges all = { false, false };

	for (const MxCodeHeap *heap; (heap = mx_code_cache_heap(vm->code_cache, count));)
		ranges[count++] = mx_memory_range(heap->address + offset, size);
	if (structs->memory->gather(structs->memory, ranges, count, bytes) != count * size)
		return all;
	for (size_t i = 0; i < count; i++) {
		const MxCodeHeap *heap = mx_code_cache_heap(vm->code_cache, i);
		bool is_for_stubs = count > 1 && heap->memory.start <= vm->call_stub_return &&
				    vm->call_stub_return < heap->memory.end;
		Summary summary = { 0 };

		memcpy(&summary, bytes + i * size, size);
		if (!memcmp(&summary, &blocks->copies[i].summary, sizeof(summary)))
			continue;

		MxBlockChanges changes =
			scan_heap(vm, heap, &summary, &blocks->copies[i], blocks->spare, notice);

		all.reused |= changes.reused && !is_for_stubs;
		all.freed |= changes.freed && !is_for_stubs;
	}
	return all;
}
