#include "collect/walk/hotspot/codecache.h"

#include "collect/walk/hotspot/freeing.h"
#include "collect/walk/hotspot/methods.h"
#include "collect/walk/hotspot/stubs.h"
#include "collect/walk/target/code.h"
#include "common/base/array.h"
#include "common/base/units.h"

/* What a compiled method says about the Java code behind its instructions. */
#define MAX_SPAN_BYTES (16 << 20)

typedef struct {
	MxCursor pcs, scopes, metadata;
} DebugInfo;

#define FREE_SEGMENT 0xff
#define MAX_SEGMAP_READS 4096

struct MxCodeCache {
	MxCodeHeap heaps[MX_MAX_CODE_HEAPS];
	size_t heap_count;
	GTree *blobs; /* by their end */
	GHashTable *sites;
};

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
	size_t count = mx_cursor_left(&pcs) / stride;
	size_t low = MX_BISECT(i, count,
			       (int64_t)mx_vm_get(structs, MX_VM_PCDESC_PC,
						  mx_cursor(pcs.at + i * stride, stride)) < offset);

	if (low == count)
		return false;
	*desc = mx_cursor(pcs.at + low * stride, stride);
	return true;
}

/* Whether @blob describes exactly @pc, as it does every place that Java code returns to. */
static bool blob_describes(MxVm *vm, MxBlob *blob, uint64_t pc)
{
	uint64_t offset = pc - blob->code.start;
	DebugInfo info;
	MxCursor desc;

	return get_debug_info(vm, blob, &info) &&
	       find_desc(&vm->structs, info.pcs, (int64_t)offset, &desc) &&
	       mx_vm_get(&vm->structs, MX_VM_PCDESC_PC, desc) == offset;
}

/* Reads the scope at @offset, and leaves its caller's offset there. */
static bool read_place(const MxVm *vm, DebugInfo info, uint32_t *offset, MxScopePlace *place)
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
static size_t read_places(const MxVm *vm, DebugInfo info, MxCursor desc, MxScopePlace *places)
{
	size_t depth = 0;

	for (uint32_t offset = mx_vm_get(&vm->structs, MX_VM_PCDESC_SCOPE, desc); offset; depth++)
		if (depth == MX_MAX_INLINE_DEPTH || !read_place(vm, info, &offset, &places[depth]))
			return 0;
	return depth;
}

/* What follows the last description, as an epilogue may, is the method's own code at that place. */
static size_t find_places(MxVm *vm, MxBlob *blob, uint64_t pc, MxScopePlace *places)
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

MxScopePlace mx_blob_call_place(MxVm *vm, MxBlob *blob, uint64_t pc)
{
	MxScopePlace places[MX_MAX_INLINE_DEPTH];

	return blob_describes(vm, blob, pc) && find_places(vm, blob, pc, places)
		       ? places[0]
		       : (MxScopePlace){ 0 };
}

/*
 * The scope, with its inlining, of the instruction that ends at @pc or of the next described. A
 * prologue has that of its method's entry. 0 if @blob is no compilation. False if a method can't be
 * told.
 */
static bool find_scope(MxVm *vm, MxBlob *blob, uint64_t pc, uint32_t *scope)
{
	const MxRound *round = vm->target->round;
	MxScopePlace places[MX_MAX_INLINE_DEPTH];
	/* The next description after a prologue is of whatever was inlined first. */
	size_t depth = pc >= blob->frame_complete ? find_places(vm, blob, pc, places) : 0;
	/* Code can outlast its classes. Unless it may have, its methods are those there now. */
	bool is_present =
		blob->checked_round == round->number && round->time >= vm->freeing.classes_at;

	if (!depth && blob->is_method && !blob->is_wrapper)
		places[depth++] = (MxScopePlace){ blob->method, -1 };
	for (*scope = 0; depth--;) {
		const MxJavaMethod *method =
			is_present ? mx_vm_method(vm, places[depth].method)
				   : mx_vm_running_method(vm, places[depth].method);

		if (!method)
			return false;
		*scope = mx_vm_scope(vm, *scope, method, places[depth].bci);
	}
	return true;
}

static int compare_addresses(const void *left, const void *right, G_GNUC_UNUSED void *context)
{
	return MX_COMPARE(left, right);
}

static void free_site(MxCodeSite *site)
{
	g_free(site->rule);
	g_free(site);
}

static void add_heap(MxVm *vm, MxCodeCache *cache, uint64_t address)
{
	const MxVmStructs *structs = &vm->structs;
	uint64_t memory = address + mx_vm_where(structs, MX_VM_HEAP_MEMORY);
	MxCodeHeap heap = {
		.address = address,
		.memory = { mx_vm_read(structs, MX_VM_SPACE_START, memory),
			    mx_vm_read(structs, MX_VM_SPACE_LIMIT, memory) },
		.segmap = mx_vm_read(structs, MX_VM_SPACE_START,
				     address + mx_vm_where(structs, MX_VM_HEAP_SEGMAP)),
		.shift = mx_vm_read(structs, MX_VM_HEAP_SEGMENT_SHIFT, address) & 31,
	};

	if (heap.memory.start >= heap.memory.end)
		return;
	vm->walker.code_start =
		MIN(cache->heap_count ? vm->walker.code_start : UINT64_MAX, heap.memory.start);
	vm->walker.code_end = MAX(vm->walker.code_end, heap.memory.end);
	cache->heaps[cache->heap_count++] = heap;
}

MxCodeCache *mx_code_cache_new(MxVm *vm)
{
	const MxVmStructs *structs = &vm->structs;
	g_autofree MxCodeCache *cache = g_new0(MxCodeCache, 1);
	uint64_t array = mx_vm_read(structs, MX_VM_CODE_HEAPS, 0);
	uint64_t count = array ? mx_vm_read(structs, MX_VM_ARRAY_LENGTH, array) : 0;

	for (uint64_t i = 0; i < MIN(count, MX_MAX_CODE_HEAPS); i++)
		add_heap(
			vm, cache,
			mx_memory_word(structs->memory,
				       mx_vm_read(structs, MX_VM_ARRAY_DATA, array) + i * MX_WORD));
	if (!array)
		add_heap(vm, cache, mx_vm_read(structs, MX_VM_CODE_HEAP, 0));
	if (!cache->heap_count)
		return NULL;
	cache->blobs = g_tree_new_full(compare_addresses, NULL, NULL, (GDestroyNotify)mx_blob_free);
	cache->sites = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)free_site);
	return g_steal_pointer(&cache);
}

void mx_code_cache_free(MxCodeCache *cache)
{
	if (!cache)
		return;
	g_hash_table_unref(cache->sites);
	g_tree_unref(cache->blobs);
	g_free(cache);
}

/* Each byte of the segment map says how far back to step towards its block's start. */
static uint64_t find_block(MxMemory *memory, const MxCodeHeap *heap, uint64_t pc)
{
	uint64_t segment = (pc - heap->memory.start) >> heap->shift;
	uint8_t map[1024];

	for (int i = 0; i < MAX_SEGMAP_READS; i++) {
		uint64_t first = segment - MIN(segment, sizeof(map) - 1);

		if (!mx_memory_read(memory, heap->segmap + first, map, segment - first + 1))
			return 0;
		while (segment >= first) {
			uint8_t step = map[segment - first];

			if (!step)
				return heap->memory.start + (segment << heap->shift);
			if (step == FREE_SEGMENT || step > segment)
				return 0;
			segment -= step;
		}
	}
	return 0;
}

static void forget(MxVm *vm, MxBlob *blob)
{
	MxCodeCache *cache = vm->code_cache;

	if (blob->code_id)
		mx_jitmap_end_code(vm->target->jitmap, blob->code_id, vm->target->round->time);
	for (guint i = 0; i < blob->sites->len; i++)
		g_hash_table_remove(cache->sites,
				    GSIZE_TO_POINTER(g_array_index(blob->sites, uint64_t, i)));
	g_tree_remove(cache->blobs, GSIZE_TO_POINTER(blob->end));
}

/* The first known blob that overlaps @span. */
static MxBlob *known_blob(const MxCodeCache *cache, MxCodeSpan span)
{
	GTreeNode *node = g_tree_upper_bound(cache->blobs, GSIZE_TO_POINTER(span.start));
	MxBlob *blob = node ? g_tree_node_value(node) : NULL;

	return blob && blob->address < span.end ? blob : NULL;
}

static MxBlob *learn_blob(MxVm *vm, uint64_t pc)
{
	MxCodeCache *cache = vm->code_cache;
	uint64_t block = 0;

	for (const MxCodeHeap *heap = cache->heaps; heap < cache->heaps + cache->heap_count; heap++)
		if (heap->memory.start <= pc && pc < heap->memory.end)
			block = find_block(vm->structs.memory, heap, pc);

	MxBlob *blob = block ? mx_blob_read(vm, block) : NULL;

	if (blob && (pc < blob->address || pc >= blob->end))
		g_clear_pointer(&blob, mx_blob_free);
	if (!blob)
		return NULL;
	for (MxBlob *old; (old = known_blob(cache, (MxCodeSpan){ blob->address, blob->end }));) {
		/* This round has seen the old one in place, or this walk is holding on to it. */
		if (old->checked_round == blob->checked_round ||
		    old->used_at == vm->target->round->time) {
			mx_blob_free(blob);
			return NULL;
		}
		forget(vm, old);
	}
	if (blob->is_method) {
		mx_freeing_update(vm);
		blob->valid_from = vm->freeing.code_at;
	}
	g_tree_insert(cache->blobs, GSIZE_TO_POINTER(blob->end), blob);
	return blob;
}

/* Forgets @blob if its memory has been freed. */
static bool keeps(MxVm *vm, MxBlob *blob)
{
	uint64_t round = vm->target->round->number;

	if (blob->checked_round != round && !mx_blob_is_current(vm, blob)) {
		forget(vm, blob);
		return false;
	}
	if (vm->structs.memory->gone && blob->is_method &&
	    MAX(blob->used_at, blob->valid_from) < vm->freeing.code_at)
		blob->valid_from = INT64_MAX;
	blob->checked_round = round;
	return true;
}

const MxCodeHeap *mx_code_cache_heap(const MxCodeCache *cache, size_t index)
{
	return index < cache->heap_count ? &cache->heaps[index] : NULL;
}

static MxBlob *current_blob(MxVm *vm, uint64_t address)
{
	MxBlob *blob = known_blob(vm->code_cache, (MxCodeSpan){ address, address + 1 });

	return blob && keeps(vm, blob) ? blob : NULL;
}

MxBlob *mx_code_cache_blob(MxVm *vm, uint64_t address)
{
	return current_blob(vm, address) ?: learn_blob(vm, address);
}

void mx_code_cache_check(MxVm *vm, uint64_t block)
{
	current_blob(vm, block + mx_vm_where(&vm->structs, MX_VM_BLOCK_SIZE));
}

/* Before 17 the sweeper also works at safepoints that are no operation, once a second. */
static bool is_trusted(const MxVm *vm, const MxBlob *blob)
{
	return mx_vm_has_kept(vm, blob->used_at) &&
	       (vm->version >= 17 || vm->target->round->time - blob->used_at < MX_SECOND / 2);
}

static MxCodeSite *use_site(MxVm *vm, MxCodeSite *site)
{
	if (site->blob->used_at > vm->last_operation)
		site->blob->checked_round = vm->target->round->number;
	site->blob->used_at = vm->target->round->time;
	return site;
}

static bool may_be_another(const MxVm *vm, const MxBlob *blob)
{
	return vm->target->round->time < blob->valid_from;
}

MxCodeSite *mx_code_cache_find(MxVm *vm, uint64_t pc)
{
	MxCodeCache *cache = vm->code_cache;
	MxCodeSite *site = g_hash_table_lookup(cache->sites, GSIZE_TO_POINTER(pc));

	if (site && may_be_another(vm, site->blob))
		return NULL;
	if (vm->target->is_read_only && site &&
	    (is_trusted(vm, site->blob) || site->blob->checked_round == vm->target->round->number))
		return site;
	if (mx_target_gives_up(vm->target))
		return NULL;
	if (site && (is_trusted(vm, site->blob) || keeps(vm, site->blob)))
		return may_be_another(vm, site->blob) ? NULL : use_site(vm, site);

	/* One that the sample was in may have been replaced since, if mx is late. */
	MxBlob *blob = known_blob(cache, (MxCodeSpan){ pc, pc + 1 });

	if (!blob || !is_trusted(vm, blob))
		blob = mx_code_cache_blob(vm, pc);
	if (!blob || may_be_another(vm, blob) || pc < blob->code.start || pc > blob->code.end)
		return NULL;
	site = g_new0(MxCodeSite, 1);
	site->blob = blob;
	g_array_append_val(blob->sites, pc);
	g_hash_table_insert(cache->sites, GSIZE_TO_POINTER(pc), site);
	return use_site(vm, site);
}

bool mx_site_is_return(MxVm *vm, MxCodeSite *site, uint64_t pc)
{
	MxBlob *blob = site->blob;

	/* A safepoint poll returns without having called, and a leaf call has no description. */
	if (site->as_return == MX_RETURN_UNASKED && !mx_target_gives_up(vm->target))
		site->as_return = pc == blob->deopt_handlers[0] || pc == blob->deopt_handlers[1] ||
						  blob_describes(vm, blob, pc) ||
						  mx_code_is_return(vm->target, pc)
					  ? MX_RETURN_POSSIBLE
					  : MX_RETURN_IMPOSSIBLE;
	return site->as_return == MX_RETURN_POSSIBLE;
}

static void describe_site(MxVm *vm, MxCodeSite *site, uint64_t pc)
{
	MxBlob *blob = site->blob;

	if (!blob->is_method && mx_stubs_find(vm, pc, &site->code_id, &site->code_start))
		return;
	site->code_id = mx_blob_code_id(vm, blob);
	site->code_start = blob->code.start;
	if (!blob->sampled)
		mx_jitmap_copy_code(vm->target->jitmap, site->code_id, vm->structs.memory,
				    blob->code.start, blob->code.end - blob->code.start);
	blob->sampled = true;
	if (!find_scope(vm, blob, pc, &site->scope))
		site->code_id = 0;
}

bool mx_site_add_frame(MxVm *vm, MxCodeSite *site, MxWalk *walk)
{
	if ((!site->code_id || !mx_jitmap_knows_scope(vm->target->jitmap, site->scope)) &&
	    !mx_target_gives_up(vm->target))
		describe_site(vm, site, mx_walk_pc(walk));
	if (site->code_id)
		mx_frames_add(walk->frames, MX_FRAME_GENERATED, site->code_id, site->scope,
			      mx_walk_address(walk) - site->code_start);
	return site->code_id;
}
