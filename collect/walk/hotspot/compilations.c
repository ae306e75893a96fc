#include "collect/walk/hotspot/compilations.h"

#include "collect/walk/hotspot/codecache.h"
#include "collect/walk/hotspot/invalidations.h"
#include "collect/walk/hotspot/vm.h"
#include "common/base/units.h"

/* Told of a @block that starts near a change or, without @exists, no longer starts. */
typedef void (*MxBlockFunc)(MxVm *vm, uint64_t block, bool exists);

typedef struct {
	bool reused; /* a list of free blocks for methods has changed */
	bool freed;  /* and has grown */
} BlockChanges;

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

/* Notices where blocks appear in the code heaps, by comparing their segment maps with copies. */
typedef struct {
	SegmentMapCopy copies[MX_MAX_CODE_HEAPS];
	GByteArray *spare;
} CodeBlocks;

/* The most blocks with a sign of change that are looked at in one round. */
#define MAX_URGENT 256
/* A block is allocated before it is filled, and a trap is logged before it invalidates. */
#define LOOKS 2

/* A compilation can take a free block, or one that was just freed, and leave the map as it was. */
typedef enum {
	IN_USE,
	RETIRED,
	FREE,
	OTHER,
	POOLS,
} PoolId;

/* How many of a pool's blocks are looked at in a round in which it is due, and now and then. */
static const struct {
	guint due, quiet;
} rates[POOLS] = {
	[IN_USE] = { 256, 4 }, [RETIRED] = { 96, 2 }, [FREE] = { 64, 1 }, [OTHER] = { 16, 1 }
};

#define QUIET_ROUNDS 4
/* For how long after an operation the JVM may go on freeing code. */
#define SWEEP_TIME (50 * MX_MILLISECOND)

typedef struct {
	uint64_t block;
	bool found;
	uint8_t looks; /* that it is still owed */
	uint32_t ignored_id;
	PoolId pool;
	guint index;               /* in its pool */
	MxCompilation compilation; /* its id is 0 if it holds none */
} WatchedBlock;

typedef struct {
	GPtrArray *watches;
	guint next;
	guint due; /* how many are to be looked at soon */
} BlockPool;

struct MxCompilations {
	CodeBlocks *blocks;
	MxInvalidations *invalidations;
	GHashTable *watches; /* by block */
	BlockPool pools[POOLS];
	GQueue urgent; /* blocks */
	bool is_first_scan;
	unsigned polls;
};

static CodeBlocks *code_blocks_new(void)
{
	CodeBlocks *blocks = g_new0(CodeBlocks, 1);

	for (size_t i = 0; i < MX_MAX_CODE_HEAPS; i++)
		blocks->copies[i].map = g_byte_array_new();
	blocks->spare = g_byte_array_new();
	return blocks;
}

static void code_blocks_free(CodeBlocks *blocks)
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

static BlockChanges scan_heap(MxVm *vm, const MxCodeHeap *heap, const Summary *new,
			      SegmentMapCopy *copy, GByteArray *part, MxBlockFunc notice)
{
	const Summary *old = &copy->summary;
	BlockChanges changes = { memcmp(old->free_list, new->free_list, sizeof(new->free_list)) !=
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

/* Returns the changes since the last call. */
static BlockChanges code_blocks_scan(MxVm *vm, CodeBlocks *blocks, MxBlockFunc notice)
{
	const MxVmStructs *structs = &vm->structs;
	uint64_t offset = mx_vm_where(structs, MX_VM_HEAP_SEGMENT_SHIFT);
	size_t size = MIN(mx_vm_where(structs, MX_VM_HEAP_SIZE) - offset, sizeof(Summary)),
	       count = 0;
	struct iovec ranges[MX_MAX_CODE_HEAPS];
	uint8_t bytes[MX_MAX_CODE_HEAPS * sizeof(Summary)];
	BlockChanges all = { false, false };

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

		BlockChanges changes =
			scan_heap(vm, heap, &summary, &blocks->copies[i], blocks->spare, notice);

		all.reused |= changes.reused && !is_for_stubs;
		all.freed |= changes.freed && !is_for_stubs;
	}
	return all;
}

static WatchedBlock *find_watch(const MxCompilations *all, uint64_t block)
{
	return g_hash_table_lookup(all->watches, GSIZE_TO_POINTER(block));
}

static void join_pool(MxCompilations *all, WatchedBlock *watch, PoolId pool)
{
	watch->pool = pool;
	watch->index = all->pools[pool].watches->len;
	g_ptr_array_add(all->pools[pool].watches, watch);
}

static void leave_pool(MxCompilations *all, const WatchedBlock *watch)
{
	GPtrArray *watches = all->pools[watch->pool].watches;

	((WatchedBlock *)watches->pdata[watches->len - 1])->index = watch->index;
	g_ptr_array_remove_index_fast(watches, watch->index);
}

static void move_to_pool(MxCompilations *all, WatchedBlock *watch, PoolId pool)
{
	if (watch->pool == pool)
		return;
	leave_pool(all, watch);
	join_pool(all, watch, pool);
}

static void hurry(MxVm *vm, uint64_t block)
{
	WatchedBlock *watch = find_watch(vm->compilations, block);

	if (watch && !watch->looks)
		g_queue_push_tail(&vm->compilations->urgent, GSIZE_TO_POINTER(block));
	if (watch)
		watch->looks = LOOKS;
}

static void end_compilation(MxVm *vm, WatchedBlock *watch)
{
	mx_code_cache_check(vm, watch->block);
	if (watch->compilation.id)
		mx_invalidations_forget(vm->compilations->invalidations, &watch->compilation);
	watch->compilation.id = 0;
}

static void notice_block(MxVm *vm, uint64_t block, bool exists)
{
	MxCompilations *all = vm->compilations;
	WatchedBlock *watch = find_watch(all, block);

	if (exists && !watch) {
		watch = g_new(WatchedBlock, 1);
		*watch = (WatchedBlock){ .block = block,
					 .found = all->is_first_scan && vm->was_running };
		g_hash_table_insert(all->watches, GSIZE_TO_POINTER(block), watch);
		join_pool(all, watch, FREE);
	}
	if (exists) {
		hurry(vm, block);
	} else if (watch) {
		end_compilation(vm, watch);
		leave_pool(all, watch);
		g_hash_table_remove(all->watches, GSIZE_TO_POINTER(block));
	}
}

void mx_compilations_start(MxVm *vm)
{
	MxCompilations *all = vm->compilations = g_new0(MxCompilations, 1);

	all->blocks = code_blocks_new();
	all->invalidations = mx_invalidations_new(vm, hurry);
	all->watches = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	for (int pool = 0; pool < POOLS; pool++)
		all->pools[pool].watches = g_ptr_array_new();
	all->is_first_scan = true;
	code_blocks_scan(vm, all->blocks, notice_block);
	all->is_first_scan = false;
}

void mx_compilations_free(MxVm *vm)
{
	g_autofree MxCompilations *all = vm->compilations;

	if (!all)
		return;
	mx_invalidations_free(all->invalidations);
	code_blocks_free(all->blocks);
	for (int pool = 0; pool < POOLS; pool++)
		g_ptr_array_unref(all->pools[pool].watches);
	g_hash_table_unref(all->watches);
	g_queue_clear(&all->urgent);
}

uint64_t mx_compilations_used_bytes(const MxVm *vm)
{
	uint64_t bytes = 0;
	const MxCodeHeap *heap;

	for (size_t i = 0; (heap = mx_code_cache_heap(vm->code_cache, i)); i++) {
		const Summary *summary = &vm->compilations->blocks->copies[i].summary;
		uint64_t used = MIN(summary->used_segments, MAX_MAP_BYTES);

		bytes += (used - MIN(free_room(summary), used)) << heap->shift;
	}
	return bytes;
}

bool mx_compilations_found(const MxVm *vm, const MxBlob *blob)
{
	const WatchedBlock *watch = find_watch(vm->compilations, mx_blob_block(vm, blob));

	return watch && watch->found;
}

static void learn(MxVm *vm, WatchedBlock *watch, MxBlobStatus status)
{
	MxCompilations *all = vm->compilations;
	MxBlob *blob =
		mx_code_cache_blob(vm, watch->block + mx_vm_where(&vm->structs, MX_VM_BLOCK_SIZE));

	if (!blob || blob->compile_id != status.compile_id)
		return;
	watch->compilation = (MxCompilation){ watch->block, blob->method, blob->compile_id,
					      mx_blob_code_id(vm, blob), blob->tier };
	mx_invalidations_add_compilation(all->invalidations, &watch->compilation);
	move_to_pool(all, watch, IN_USE);
}

static void look_at(MxVm *vm, WatchedBlock *watch, MxBlobStatus status)
{
	MxCompilations *all = vm->compilations;

	if (watch->compilation.id && watch->compilation.id != status.compile_id) {
		end_compilation(vm, watch);
		move_to_pool(all, watch, FREE);
	}
	/* What went out of use before an attach is no part of the recording. */
	if (watch->found && status.state == MX_BLOB_NOT_ENTRANT)
		watch->ignored_id = status.compile_id;
	if (status.state == MX_BLOB_INSTALLING)
		hurry(vm, watch->block);
	else if (status.compile_id && !watch->compilation.id && status.state != MX_BLOB_DEAD &&
		 status.compile_id != watch->ignored_id)
		learn(vm, watch, status);
	if (watch->pool == IN_USE && status.state == MX_BLOB_NOT_ENTRANT)
		mx_invalidations_add(all->invalidations, &watch->compilation);
	if (status.state == MX_BLOB_NOT_ENTRANT || status.state == MX_BLOB_DEAD)
		move_to_pool(all, watch, RETIRED);
	else if (!status.compile_id)
		move_to_pool(all, watch,
			     status.state == MX_BLOB_OTHER && !watch->looks ? OTHER : FREE);
	watch->found = false;
}

static void choose_urgent(MxCompilations *all, GArray *blocks)
{
	for (guint left = MIN(all->urgent.length, MAX_URGENT); left; left--) {
		uint64_t block = GPOINTER_TO_SIZE(g_queue_pop_head(&all->urgent));
		WatchedBlock *watch = find_watch(all, block);

		if (!watch || !watch->looks)
			continue;
		g_array_append_val(blocks, block);
		if (--watch->looks)
			g_queue_push_tail(&all->urgent, GSIZE_TO_POINTER(block));
	}
}

static void choose_in_turn(MxCompilations *all, PoolId id, GArray *blocks)
{
	BlockPool *pool = &all->pools[id];
	guint least = all->polls % QUIET_ROUNDS ? 0 : rates[id].quiet;
	guint count = MIN(CLAMP(pool->due, least, rates[id].due), pool->watches->len);

	pool->due -= MIN(pool->due, count);
	while (count--) {
		pool->next = (pool->next + 1) % pool->watches->len;
		g_array_append_val(blocks,
				   ((WatchedBlock *)pool->watches->pdata[pool->next])->block);
	}
}

void mx_compilations_poll(MxVm *vm, bool look_at_all)
{
	MxCompilations *all = vm->compilations;
	g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(uint64_t));

	BlockChanges changes = code_blocks_scan(vm, all->blocks, notice_block);
	bool is_sweeping =
		changes.reused && vm->target->round->time - vm->last_operation < SWEEP_TIME;
	bool missed_traps = !mx_invalidations_poll(all->invalidations);
	const bool is_due[POOLS] = {
		[IN_USE] = missed_traps || look_at_all || (is_sweeping && changes.freed),
		[RETIRED] = changes.freed || is_sweeping,
		[FREE] = changes.reused,
		[OTHER] = changes.freed,
	};

	all->polls++;
	for (int pool = 0; pool < POOLS; pool++)
		if (is_due[pool])
			all->pools[pool].due = all->pools[pool].watches->len;
	choose_urgent(all, blocks);
	for (int pool = 0; pool < POOLS; pool++)
		choose_in_turn(all, pool, blocks);

	g_autofree MxBlobStatus *statuses = g_new(MxBlobStatus, blocks->len + 1);
	size_t count =
		mx_blobs_read_status(vm, (const uint64_t *)blocks->data, blocks->len, statuses);

	for (size_t i = 0; i < count; i++)
		look_at(vm, find_watch(all, g_array_index(blocks, uint64_t, i)), statuses[i]);
}
