#include "collect/probe/calls/writer.h"

#include "collect/probe/counters/meter.h"

/* The calls of one thread from one place to another. */
typedef struct {
	MxLiveThread *thread; /* a reference */
	MxCallPoint point;
	uint32_t lone_stack, short_stack; /* the function, and that with its caller */
	uint32_t early_stack;             /* that came before its hit, or 0 */
	MxSampleRecord
		hits; /* the last of those that have no stack yet; the weight is their number */
	bool is_active;
} CallTally;

static guint hash_tally(const void *key)
{
	const CallTally *tally = key;

	return g_direct_hash(tally->thread) * 31 +
	       (guint)(tally->point.pc * 7 + tally->point.return_address);
}

static gboolean are_equal(const void *a, const void *b)
{
	return ((const CallTally *)a)->thread == ((const CallTally *)b)->thread &&
	       !memcmp(&((const CallTally *)a)->point, &((const CallTally *)b)->point,
		       sizeof(MxCallPoint));
}

static void free_tally(void *data)
{
	mx_thread_unref(((CallTally *)data)->thread);
	g_free(data);
}

void mx_call_writer_init(MxCallWriter *writer, MxRecorder *recorder, unsigned event)
{
	*writer = (MxCallWriter){ .recorder = recorder,
				  .event = event,
				  .tallies = g_hash_table_new_full(hash_tally, are_equal,
								   free_tally, NULL) };
}

void mx_call_writer_clear(MxCallWriter *writer, MxCallSites *sites)
{
	g_hash_table_unref(writer->tallies);
	for (unsigned i = 0; i < sites->count; i++)
		g_clear_pointer(&sites->sites[i].thread, mx_thread_unref);
}

static bool add_frame(MxFrames *frames, const MxLiveThread *thread, uint64_t address)
{
	const MxMapping *mapping = mx_space_find(thread->process->target.space, address);

	if (!mapping || !mapping->object || mapping->generated)
		return false;
	mx_frames_add(frames, MX_FRAME_NATIVE, mapping->object_id, 0,
		      mx_mapping_offset(mapping, address));
	if (!mapping->object->sampled)
		mx_object_mark_sampled(mapping->object);
	return true;
}

/* A @return_address of 0 is left out. */
static uint32_t make_stack(const MxCallWriter *writer, MxLiveThread *thread, uint64_t pc,
			   uint64_t return_address)
{
	MxFrames *frames = mx_recorder_frames(writer->recorder);

	frames->depth = 0;
	if (!add_frame(frames, thread, pc))
		mx_frames_add(frames, MX_FRAME_UNKNOWN, 0, 0, pc);
	if (return_address)
		add_frame(frames, thread, return_address - 1);
	mx_frames_add(frames, MX_FRAME_TRUNCATED, 0, 0, 0);
	return mx_stacks_intern(thread->process->stacks, frames, thread->last_path);
}

static void place(MxCallSite *site, MxLiveThread *thread, uint32_t stack)
{
	if (site->thread != thread) {
		g_clear_pointer(&site->thread, mx_thread_unref);
		site->thread = mx_thread_ref(thread);
	}
	site->stack = stack;
}

void mx_call_writer_place(MxCallWriter *writer, MxCallSite *site, MxLiveThread *thread, uint64_t pc)
{
	place(site, thread, make_stack(writer, thread, pc, 0));
}

static CallTally *find_tally(MxCallWriter *writer, MxLiveThread *thread, MxCallPoint point)
{
	CallTally key = { .thread = thread, .point = point };
	CallTally *tally = g_hash_table_lookup(writer->tallies, &key);

	if (!tally) {
		mx_thread_ref(thread);
		key.lone_stack = make_stack(writer, thread, point.pc, 0);
		key.short_stack = make_stack(writer, thread, point.pc, point.return_address);
		g_hash_table_add(writer->tallies, tally = g_memdup2(&key, sizeof(key)));
	}
	tally->is_active = true;
	return tally;
}

static void append(const MxCallWriter *writer, MxLiveThread *thread, MxSampleRecord sample,
		   uint32_t stack, int64_t calls)
{
	sample.event = writer->event;
	sample.stack = stack;
	sample.weight = calls;
	mx_thread_append(thread, MX_RECORD_SAMPLE, &sample);
}

void mx_call_writer_hit(MxCallWriter *writer, MxCallSite *site, MxLiveThread *thread,
			MxCallPoint point, MxSampleRecord sample)
{
	site->seen++;
	if (!thread)
		return;

	CallTally *tally = find_tally(writer, thread, point);

	place(site, thread, tally->lone_stack);
	if (tally->early_stack) {
		append(writer, thread, sample, tally->early_stack, 1);
		tally->early_stack = 0;
	} else {
		sample.weight = tally->hits.weight + 1;
		tally->hits = sample;
	}
}

void mx_call_writer_stack(MxCallWriter *writer, MxLiveThread *thread, MxCallPoint point,
			  MxSampleRecord sample)
{
	CallTally *tally = find_tally(writer, thread, point);

	if (tally->hits.weight) {
		append(writer, thread, sample, sample.stack, 1);
		tally->hits.weight--;
	} else {
		tally->early_stack = sample.stack;
	}
}

void mx_call_writer_flush(MxCallWriter *writer, bool in_full)
{
	GHashTableIter iterator;
	CallTally *tally;

	g_hash_table_iter_init(&iterator, writer->tallies);
	while (g_hash_table_iter_next(&iterator, (void **)&tally, NULL)) {
		bool stays = tally->is_active && !in_full;
		/* The stack of the last may be just past the round's horizon. */
		int64_t calls = tally->hits.weight - stays;

		if (calls > 0) {
			append(writer, tally->thread, tally->hits, tally->short_stack, calls);
			tally->hits.weight -= calls;
			writer->without_stack += calls;
		}
		tally->is_active = false;
		if (!stays)
			g_hash_table_iter_remove(&iterator);
	}
}

void mx_call_writer_settle(MxCallWriter *writer, MxCallSite *site, int64_t time)
{
	int64_t calls = (int64_t)(mx_reading_take(site->fds).count - site->seen);

	if (calls <= 0 || !site->thread)
		return;
	append(writer, site->thread, (MxSampleRecord){ .time = time, .cpu = -1 }, site->stack,
	       calls);
	site->seen += calls;
	writer->without_hit += calls;
}
