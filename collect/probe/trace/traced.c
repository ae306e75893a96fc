#include "collect/probe/trace/traced.h"

#include "collect/probe/trace/heap.h"

/* With more that are busy, writing their sums in every span would cost more than adding them up. */
#define SITES_PER_SPAN 2000
#define BATCH 48

typedef struct {
	MxLiveThread *thread;
	MxMessage message;
} PendingMessage;

struct MxTraced {
	const MxTraceShared *shared;
	MxLiveProcess *process;
	MxTraceDefinitions *definitions;
	int64_t span_end, sums_end;
	MxTraceSites sites;
	MxHeap heap;
	PendingMessage batch[BATCH]; /* messages on the heap */
	size_t batch_size;
};

MxTraced *mx_traced_new(const MxTraceShared *shared, MxLiveProcess *process)
{
	MxTraced *traced = g_new0(MxTraced, 1);

	traced->shared = shared;
	traced->process = mx_process_ref(process);
	traced->definitions = mx_trace_definitions_new(shared, process);
	mx_trace_sites_init(&traced->sites, shared->events);
	mx_heap_init(&traced->heap, &traced->sites, process->events);
	return traced;
}

static MxTraceSiteKey key_of(const MxTraced *traced, MxLiveThread *thread, const MxMessage *message)
{
	return (MxTraceSiteKey){ thread,
				 mx_trace_definitions_stack(traced->definitions, thread, message),
				 message->kind == MX_MESSAGE_ALLOCATE ? 0 : message->object,
				 message->kind, mx_size_class(message->amount) };
}

static void take_call(MxTraced *traced, MxLiveThread *thread, const MxMessage *message,
		      int64_t time)
{
	bool is_new;
	MxTraceSiteKey key = key_of(traced, thread, message);
	MxTraceSite *site = mx_trace_sites_find(&traced->sites, &key, &is_new);

	if (is_new)
		mx_trace_definitions_describe(traced->definitions, site);
	mx_sums_add(&site->sums, time, message->amount, CLAMP(message->duration, 0, time));
	mx_trace_sites_list(&traced->sites, site);
	if (message->kind == MX_MESSAGE_ALLOCATE)
		mx_heap_add(&traced->heap,
			    &(MxBlock){ message->object, message->amount, time, site }, time);
}

static void doubt(MxTraced *traced, int64_t until)
{
	traced->heap.doubted_until = MAX(traced->heap.doubted_until, until);
}

static void take_message(MxTraced *traced, MxLiveThread *thread, const MxMessage *message,
			 const void *more)
{
	int64_t time = MAX(message->time, traced->shared->origin) - traced->shared->origin;

	mx_traced_flush(traced, time, false);
	switch (message->kind) {
	case MX_MESSAGE_START:
		break;
	case MX_MESSAGE_STACK:
	case MX_MESSAGE_COPY:
	case MX_MESSAGE_NAME:
		mx_trace_definitions_take(traced->definitions, thread, message, more);
		break;
	case MX_MESSAGE_UNSEEN_FREES:
		doubt(traced, message->object == MX_UNSEEN_FOR_GOOD ? INT64_MAX : time);
		break;
	case MX_MESSAGE_FREE:
		mx_heap_free(&traced->heap, message->object, time);
		break;
	case MX_MESSAGE_RESIZE:
		mx_heap_resize(&traced->heap, (pid_t)thread->record.tid, message->object, time);
		break;
	case MX_MESSAGE_KEEP:
		mx_heap_keep(&traced->heap, (pid_t)thread->record.tid, message->object, time);
		break;
	default:
		take_call(traced, thread, message, time);
	}
}

static void fetch(const void *start, size_t size)
{
	for (size_t offset = 0; start && offset < size + 63; offset += 64)
		__builtin_prefetch((const char *)start + offset, 1);
}

/* Waiting for memory is most of the work, so a batch asks for all that it needs at once. */
void mx_traced_catch_up(MxTraced *traced)
{
	MxTraceSite *const *hints[BATCH];
	size_t size = traced->batch_size;

	for (size_t i = 0; i < size; i++) {
		const MxMessage *message = &traced->batch[i].message;
		const MxBlock *block = mx_blocks_hint(&traced->heap.blocks, message->object);

		fetch(block, sizeof(*block));
		hints[i] = block ? &block->site : NULL;
		if (message->kind == MX_MESSAGE_ALLOCATE) {
			MxTraceSiteKey key = key_of(traced, traced->batch[i].thread, message);

			__builtin_prefetch(hints[i] = mx_trace_sites_hint(&traced->sites, &key));
		}
	}
	for (size_t i = 0; i < size; i++)
		fetch(hints[i] ? *hints[i] : NULL, sizeof(MxTraceSite));
	for (size_t i = 0; i < size; i++)
		take_message(traced, traced->batch[i].thread, &traced->batch[i].message, NULL);
	traced->batch_size = 0;
}

void mx_traced_take(MxTraced *traced, MxLiveThread *thread, const MxMessage *message,
		    const void *more)
{
	bool can_wait = message->kind >= MX_MESSAGE_FREE && message->kind <= MX_MESSAGE_ALLOCATE;

	if (!can_wait || traced->batch_size == BATCH)
		mx_traced_catch_up(traced);
	if (can_wait)
		traced->batch[traced->batch_size++] = (PendingMessage){ thread, *message };
	else
		take_message(traced, thread, message, more);
}

void mx_traced_flush(MxTraced *traced, int64_t time, bool in_full)
{
	if (!in_full && time < traced->span_end)
		return;
	mx_heap_flush(&traced->heap);
	traced->span_end = (time / MX_TRACE_SPAN_NS + 1) * MX_TRACE_SPAN_NS;
	if (!in_full && time < traced->sums_end)
		return;
	mx_trace_sites_flush(&traced->sites);

	int64_t more_spans =
		MIN(traced->sites.listed->len / SITES_PER_SPAN, MX_TRACE_MOST_SPANS - 1);

	traced->sums_end = traced->span_end + more_spans * MX_TRACE_SPAN_NS;
}

static void finish_heap(MxTraced *traced)
{
	MxLiveProcess *process = traced->process;

	doubt(traced, traced->shared->lost_free - traced->shared->origin);

	size_t doubted = mx_heap_finish(&traced->heap);

	if (doubted)
		mx_target_warn(
			&process->target,
			"%s may have freed %zu blocks where mx could not see it, so they are not "
			"listed as leaks, and the peak may be too high",
			process->info.name, doubted);
}

void mx_traced_finish(MxTraced *traced)
{
	mx_traced_flush(traced, 0, true);
	finish_heap(traced);
	mx_trace_sites_clear(&traced->sites);
	mx_trace_definitions_free(traced->definitions);
	mx_process_unref(traced->process);
	g_free(traced);
}
