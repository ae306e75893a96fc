#include "collect/walk/hotspot/compilations.h"

#include "collect/walk/hotspot/blocks.h"
#include "collect/walk/hotspot/codecache.h"
#include "collect/walk/hotspot/invalidations.h"
#include "common/base/units.h"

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
	MxCodeBlocks *blocks;
	MxInvalidations *invalidations;
	GHashTable *watches; /* by block */
	BlockPool pools[POOLS];
	GQueue urgent; /* blocks */
	bool is_first_scan;
	unsigned polls;
};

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

	all->blocks = mx_code_blocks_new();
	all->invalidations = mx_invalidations_new(vm, hurry);
	all->watches = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	for (int pool = 0; pool < POOLS; pool++)
		all->pools[pool].watches = g_ptr_array_new();
	all->is_first_scan = true;
	mx_code_blocks_scan(vm, all->blocks, notice_block);
	all->is_first_scan = false;
}

void mx_compilations_free(MxVm *vm)
{
	g_autofree MxCompilations *all = vm->compilations;

	if (!all)
		return;
	mx_invalidations_free(all->invalidations);
	mx_code_blocks_free(all->blocks);
	for (int pool = 0; pool < POOLS; pool++)
		g_ptr_array_unref(all->pools[pool].watches);
	g_hash_table_unref(all->watches);
	g_queue_clear(&all->urgent);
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

	MxBlockChanges changes = mx_code_blocks_scan(vm, all->blocks, notice_block);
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
