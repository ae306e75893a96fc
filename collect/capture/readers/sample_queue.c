#include "collect/capture/readers/sample_queue.h"

#define MAX_WAITING_BYTES (128 << 20)

struct MxSampleQueue {
	GMutex lock;
	GPtrArray *added;
	size_t bytes; /* of those */
	uint64_t lost;

	GQueue ready; /* oldest first */
};

MxReaderSample *mx_reader_sample_new(pid_t pid, pid_t tid, int64_t time, int64_t weight)
{
	MxReaderSample *sample = g_new0(MxReaderSample, 1);

	sample->event = (MxEvent){ .kind = MX_EVENT_READER_SAMPLE,
				   .time = time,
				   .pid = pid,
				   .tid = tid,
				   .weight = weight,
				   .snapshot = &sample->snapshot };
	return sample;
}

void mx_reader_sample_own_stacks(MxReaderSample *sample)
{
	MxSnapshot *snapshot = &sample->snapshot;

	snapshot->stack = g_memdup2(snapshot->stack, snapshot->stack_size);
	snapshot->own_stack = g_memdup2(snapshot->own_stack, snapshot->own_stack_size);
	snapshot->kernel = g_memdup2(snapshot->kernel, snapshot->kernel_depth * sizeof(uint64_t));
	sample->owns_stacks = true;
}

void mx_reader_sample_free(MxReaderSample *sample)
{
	if (sample->owns_stacks) {
		g_free((void *)sample->snapshot.stack);
		g_free((void *)sample->snapshot.own_stack);
		g_free((void *)sample->snapshot.kernel);
	}
	mx_snapshot_drop_heap(&sample->snapshot);
	g_free(sample);
}

MxSampleQueue *mx_sample_queue_new(void)
{
	MxSampleQueue *queue = g_new0(MxSampleQueue, 1);

	queue->added = g_ptr_array_new();
	return queue;
}

void mx_sample_queue_free(MxSampleQueue *queue)
{
	mx_sample_queue_refresh(queue);
	g_queue_clear_full(&queue->ready, (GDestroyNotify)mx_reader_sample_free);
	g_ptr_array_unref(queue->added);
	g_free(queue);
}

void mx_sample_queue_add(MxSampleQueue *queue, MxReaderSample *sample)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&queue->lock);

	if (queue->bytes > MAX_WAITING_BYTES) {
		queue->lost += sample->event.kind == MX_EVENT_READER_SAMPLE;
		mx_reader_sample_free(sample);
		return;
	}
	queue->bytes +=
		sizeof(*sample) + sample->snapshot.stack_size + sample->snapshot.own_stack_size;
	g_ptr_array_add(queue->added, sample);
}

static void make_ready(MxSampleQueue *queue, MxReaderSample *sample)
{
	GList *earlier = queue->ready.tail;

	while (earlier && ((MxReaderSample *)earlier->data)->event.time > sample->event.time)
		earlier = earlier->prev;
	g_queue_insert_after(&queue->ready, earlier, sample);
}

void mx_sample_queue_refresh(MxSampleQueue *queue)
{
	size_t count;

	g_mutex_lock(&queue->lock);

	g_autofree MxReaderSample **added =
		(MxReaderSample **)g_ptr_array_steal(queue->added, &count);
	uint64_t lost = queue->lost;

	queue->bytes = queue->lost = 0;
	g_mutex_unlock(&queue->lock);
	for (size_t i = 0; i < count; i++)
		make_ready(queue, added[i]);
	if (lost && count) {
		MxReaderSample *loss = mx_reader_sample_new(0, 0, 0, 0);

		loss->event = (MxEvent){ .kind = MX_EVENT_LOST,
					 .time = added[count - 1]->event.time,
					 .lost_samples = lost };
		make_ready(queue, loss);
	}
}

void mx_sample_queue_peek(const MxSampleQueue *queue, int64_t horizon, MxEventFunc handle,
			  void *context)
{
	for (const GList *link = queue->ready.head; link; link = link->next) {
		const MxEvent *event = &((const MxReaderSample *)link->data)->event;

		if (event->kind == MX_EVENT_READER_SAMPLE && event->time <= horizon)
			handle(event, context);
	}
}

void mx_sample_queue_report(MxSampleQueue *queue, int64_t horizon, MxEventFunc handle,
			    void *context)
{
	while (queue->ready.head &&
	       ((MxReaderSample *)queue->ready.head->data)->event.time <= horizon) {
		g_autoptr(MxReaderSample) sample = g_queue_pop_head(&queue->ready);

		handle(&sample->event, context);
	}
}
