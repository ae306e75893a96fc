#include "collect/probe/trace/heap.h"

/* The leaks of a site from one span. */
typedef struct {
	const MxTraceSite *site;
	int64_t span;
	MxSums sums;
} Leaks;

void mx_heap_init(MxHeap *heap, MxTraceSites *sites, MxStream *events)
{
	*heap = (MxHeap){ .sites = sites,
			  .events = events,
			  .resized = g_hash_table_new_full(NULL, NULL, NULL, g_free) };
}

/* A site learns what it had at the peak when it first changes afterwards, so a peak costs nothing.
 */
static uint64_t bytes_at_peak(const MxHeap *heap, const MxTraceSite *site)
{
	return site->peak == heap->sites->peak ? site->bytes_at_peak : site->live_bytes;
}

static void count(MxHeap *heap, const MxBlock *block, int sign, int64_t time)
{
	MxTraceSite *site = block->site;

	if (!site)
		return;
	site->bytes_at_peak = bytes_at_peak(heap, site);
	site->peak = heap->sites->peak;
	site->live_count += sign;
	site->live_bytes += sign * block->bytes;
	mx_trace_sites_list(heap->sites, site);
	heap->now = (MxHeapRecord){ time, heap->now.bytes + sign * block->bytes };
	heap->has_changed = true;
	if (heap->now.bytes > heap->span_top.bytes)
		heap->span_top = heap->now;
	if (heap->now.bytes > heap->peak.bytes) {
		heap->peak = heap->now;
		heap->sites->peak++;
	}
}

void mx_heap_add(MxHeap *heap, const MxBlock *block, int64_t time)
{
	/* Its address is taken if a free was dropped. */
	MxBlock old = mx_blocks_put(&heap->blocks, block);

	count(heap, &old, -1, time);
	count(heap, block, 1, time);
}

void mx_heap_free(MxHeap *heap, uint64_t address, int64_t time)
{
	MxBlock block = mx_blocks_take(&heap->blocks, address);

	count(heap, &block, -1, time);
}

/* A block that may come back keeps its site, as if one of no bytes were live. */
static void remember(MxHeap *heap, pid_t tid, MxBlock block)
{
	MxBlock *last = g_hash_table_lookup(heap->resized, GINT_TO_POINTER(tid));

	if (!last)
		g_hash_table_insert(heap->resized, GINT_TO_POINTER(tid), last = g_new0(MxBlock, 1));
	if (last->site) {
		last->site->live_count--;
		mx_trace_sites_list(heap->sites, last->site);
	}
	if (block.site)
		block.site->live_count++;
	*last = block;
}

void mx_heap_resize(MxHeap *heap, pid_t tid, uint64_t address, int64_t time)
{
	MxBlock block = mx_blocks_take(&heap->blocks, address);

	count(heap, &block, -1, time);
	remember(heap, tid, block);
}

void mx_heap_keep(MxHeap *heap, pid_t tid, uint64_t address, int64_t time)
{
	const MxBlock *last = g_hash_table_lookup(heap->resized, GINT_TO_POINTER(tid));

	if (last && last->site && last->address == address)
		mx_heap_add(heap, last, time);
	remember(heap, tid, (MxBlock){ 0 });
}

void mx_heap_flush(MxHeap *heap)
{
	if (!heap->has_changed)
		return;
	if (heap->span_top.bytes > heap->now.bytes)
		mx_stream_append(heap->events, MX_RECORD_HEAP, &heap->span_top);
	mx_stream_append(heap->events, MX_RECORD_HEAP, &heap->now);
	heap->span_top.bytes = 0;
	heap->has_changed = false;
}

static guint hash_leaks(const void *data)
{
	const Leaks *leaks = data;

	return (guint)(((uintptr_t)leaks->site >> 4) + leaks->span * 65599);
}

static gboolean leaks_equal(const void *a, const void *b)
{
	return !memcmp(a, b, offsetof(Leaks, sums));
}

static size_t write_leaks(const MxHeap *heap)
{
	g_autoptr(GHashTable) all = g_hash_table_new_full(hash_leaks, leaks_equal, g_free, NULL);
	GHashTableIter iterator;
	Leaks *leaks;
	size_t doubted = 0;

	for (size_t i = 0; i < heap->blocks.size; i++) {
		const MxBlock *block = &heap->blocks.slots[i];
		Leaks key = { .site = block->site, .span = block->time / MX_TRACE_SPAN_NS };

		doubted += block->site && block->time < heap->doubted_until;
		if (!block->site || block->time < heap->doubted_until)
			continue;
		if (!(leaks = g_hash_table_lookup(all, &key)))
			g_hash_table_add(all, leaks = g_memdup2(&key, sizeof(key)));
		mx_sums_add(&leaks->sums, block->time, block->bytes, 0);
	}
	g_hash_table_iter_init(&iterator, all);
	while (g_hash_table_iter_next(&iterator, (void **)&leaks, NULL))
		mx_trace_sites_write_leaks(heap->sites, leaks->site, &leaks->sums);
	return doubted;
}

size_t mx_heap_finish(MxHeap *heap)
{
	GHashTableIter iterator;
	const MxTraceSite *site;
	size_t doubted = write_leaks(heap);

	g_hash_table_iter_init(&iterator, heap->sites->all);
	while (g_hash_table_iter_next(&iterator, (void **)&site, NULL))
		mx_trace_sites_write(heap->sites, site, MX_TRACE_PEAK_BYTES, heap->peak.time,
				     bytes_at_peak(heap, site));
	g_free(heap->blocks.slots);
	g_hash_table_unref(heap->resized);
	return doubted;
}
