#include "collect/capture/readers/sample_queue.h"

#define MAX_WAITING_BYTES (128 << 20)

struct MxHits {
	GMutex lock;
	GPtrArray *added;
	size_t bytes; /* of those */
	uint64_t lost;

	GQueue ready; /* oldest first */
};

MxHit *mx_hit_new(pid_t pid, pid_t tid, int64_t time, int64_t weight)
{
	MxHit *hit = g_new0(MxHit, 1);

	hit->event = (MxEvent){ .kind = MX_EVENT_HIT,
				.time = time,
				.pid = pid,
				.tid = tid,
				.weight = weight,
				.snapshot = &hit->snapshot };
	return hit;
}

void mx_hit_own_stacks(MxHit *hit)
{
	MxSnapshot *snapshot = &hit->snapshot;

	snapshot->stack = g_memdup2(snapshot->stack, snapshot->stack_size);
	snapshot->own_stack = g_memdup2(snapshot->own_stack, snapshot->own_stack_size);
	snapshot->kernel = g_memdup2(snapshot->kernel, snapshot->kernel_depth * sizeof(uint64_t));
	hit->owns_stacks = true;
}

void mx_hit_free(MxHit *hit)
{
	if (hit->owns_stacks) {
		g_free((void *)hit->snapshot.stack);
		g_free((void *)hit->snapshot.own_stack);
		g_free((void *)hit->snapshot.kernel);
	}
	mx_snapshot_drop_heap(&hit->snapshot);
	g_free(hit);
}

MxHits *mx_hits_new(void)
{
	MxHits *hits = g_new0(MxHits, 1);

	hits->added = g_ptr_array_new();
	return hits;
}

void mx_hits_free(MxHits *hits)
{
	mx_hits_refresh(hits);
	g_queue_clear_full(&hits->ready, (GDestroyNotify)mx_hit_free);
	g_ptr_array_unref(hits->added);
	g_free(hits);
}

void mx_hits_add(MxHits *hits, MxHit *hit)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&hits->lock);

	if (hits->bytes > MAX_WAITING_BYTES) {
		hits->lost += hit->event.kind == MX_EVENT_HIT;
		mx_hit_free(hit);
		return;
	}
	hits->bytes += sizeof(*hit) + hit->snapshot.stack_size + hit->snapshot.own_stack_size;
	g_ptr_array_add(hits->added, hit);
}

static void make_ready(MxHits *hits, MxHit *hit)
{
	GList *earlier = hits->ready.tail;

	while (earlier && ((MxHit *)earlier->data)->event.time > hit->event.time)
		earlier = earlier->prev;
	g_queue_insert_after(&hits->ready, earlier, hit);
}

void mx_hits_refresh(MxHits *hits)
{
	size_t count;

	g_mutex_lock(&hits->lock);

	g_autofree MxHit **added = (MxHit **)g_ptr_array_steal(hits->added, &count);
	uint64_t lost = hits->lost;

	hits->bytes = hits->lost = 0;
	g_mutex_unlock(&hits->lock);
	for (size_t i = 0; i < count; i++)
		make_ready(hits, added[i]);
	if (lost && count) {
		MxHit *loss = mx_hit_new(0, 0, 0, 0);

		loss->event = (MxEvent){ .kind = MX_EVENT_LOST,
					 .time = added[count - 1]->event.time,
					 .lost_samples = lost };
		make_ready(hits, loss);
	}
}

void mx_hits_peek(const MxHits *hits, int64_t horizon, MxEventFunc handle, void *context)
{
	for (const GList *link = hits->ready.head; link; link = link->next) {
		const MxEvent *event = &((const MxHit *)link->data)->event;

		if (event->kind == MX_EVENT_HIT && event->time <= horizon)
			handle(event, context);
	}
}

void mx_hits_report(MxHits *hits, int64_t horizon, MxEventFunc handle, void *context)
{
	while (hits->ready.head && ((MxHit *)hits->ready.head->data)->event.time <= horizon) {
		g_autoptr(MxHit) hit = g_queue_pop_head(&hits->ready);

		handle(&hit->event, context);
	}
}
