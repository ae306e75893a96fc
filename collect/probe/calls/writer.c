#include "collect/probe/calls/writer.h"

#include "collect/probe/counters/meter.h"

/* The calls of one thread from one place to another. */
typedef struct {
	MxThread *thread; /* a reference */
	MxCallPoint point;
	uint32_t lone_stack, short_stack; /* the function, and that with its caller */
	uint32_t early_stack;             /* that came before its hit, or 0 */
	MxSampleRecord
		hits; /* the last of those that have no stack yet; the weight is their number */
	bool is_active;
} Tally;

static guint hash_tally(const void *key)
{
	const Tally *tally = key;

	return g_direct_hash(tally->thread) * 31 +
	       (guint)(tally->point.pc * 7 + tally->point.return_address);
}

static gboolean are_equal(const void *a, const void *b)
{
	return ((const Tally *)a)->thread == ((const Tally *)b)->thread &&
	       !memcmp(&((const Tally *)a)->point, &((const Tally *)b)->point, sizeof(MxCallPoint));
}

static void free_tally(void *data)
{
	mx_thread_unref(((Tally *)data)->thread);
	g_free(data);
}

void mx_call_book_init(MxCallBook *book, MxRecorder *recorder, unsigned event)
{
	*book = (MxCallBook){ .recorder = recorder,
			      .event = event,
			      .tallies = g_hash_table_new_full(hash_tally, are_equal, free_tally,
							       NULL) };
}

void mx_call_book_clear(MxCallBook *book, MxSites *sites)
{
	g_hash_table_unref(book->tallies);
	for (unsigned i = 0; i < sites->count; i++)
		g_clear_pointer(&sites->sites[i].thread, mx_thread_unref);
}

static bool add_frame(MxFrames *frames, const MxThread *thread, uint64_t address)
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
static uint32_t make_stack(const MxCallBook *book, MxThread *thread, uint64_t pc,
			   uint64_t return_address)
{
	MxFrames *frames = mx_recorder_frames(book->recorder);

	frames->depth = 0;
	if (!add_frame(frames, thread, pc))
		mx_frames_add(frames, MX_FRAME_UNKNOWN, 0, 0, pc);
	if (return_address)
		add_frame(frames, thread, return_address - 1);
	mx_frames_add(frames, MX_FRAME_TRUNCATED, 0, 0, 0);
	return mx_stacks_intern(thread->process->stacks, frames, thread->trail);
}

static void place(MxSite *site, MxThread *thread, uint32_t stack)
{
	if (site->thread != thread) {
		g_clear_pointer(&site->thread, mx_thread_unref);
		site->thread = mx_thread_ref(thread);
	}
	site->stack = stack;
}

void mx_call_book_place(MxCallBook *book, MxSite *site, MxThread *thread, uint64_t pc)
{
	place(site, thread, make_stack(book, thread, pc, 0));
}

static Tally *find_tally(MxCallBook *book, MxThread *thread, MxCallPoint point)
{
	Tally key = { .thread = thread, .point = point };
	Tally *tally = g_hash_table_lookup(book->tallies, &key);

	if (!tally) {
		mx_thread_ref(thread);
		key.lone_stack = make_stack(book, thread, point.pc, 0);
		key.short_stack = make_stack(book, thread, point.pc, point.return_address);
		g_hash_table_add(book->tallies, tally = g_memdup2(&key, sizeof(key)));
	}
	tally->is_active = true;
	return tally;
}

static void append(const MxCallBook *book, MxThread *thread, MxSampleRecord sample, uint32_t stack,
		   int64_t calls)
{
	sample.event = book->event;
	sample.stack = stack;
	sample.weight = calls;
	mx_thread_append(thread, MX_RECORD_SAMPLE, &sample);
}

void mx_call_book_hit(MxCallBook *book, MxSite *site, MxThread *thread, MxCallPoint point,
		      MxSampleRecord sample)
{
	site->seen++;
	if (!thread)
		return;

	Tally *tally = find_tally(book, thread, point);

	place(site, thread, tally->lone_stack);
	if (tally->early_stack) {
		append(book, thread, sample, tally->early_stack, 1);
		tally->early_stack = 0;
	} else {
		sample.weight = tally->hits.weight + 1;
		tally->hits = sample;
	}
}

void mx_call_book_stack(MxCallBook *book, MxThread *thread, MxCallPoint point,
			MxSampleRecord sample)
{
	Tally *tally = find_tally(book, thread, point);

	if (tally->hits.weight) {
		append(book, thread, sample, sample.stack, 1);
		tally->hits.weight--;
	} else {
		tally->early_stack = sample.stack;
	}
}

void mx_call_book_flush(MxCallBook *book, bool in_full)
{
	GHashTableIter iterator;
	Tally *tally;

	g_hash_table_iter_init(&iterator, book->tallies);
	while (g_hash_table_iter_next(&iterator, (void **)&tally, NULL)) {
		bool stays = tally->is_active && !in_full;
		/* The stack of the last may be just past the round's horizon. */
		int64_t calls = tally->hits.weight - stays;

		if (calls > 0) {
			append(book, tally->thread, tally->hits, tally->short_stack, calls);
			tally->hits.weight -= calls;
			book->without_stack += calls;
		}
		tally->is_active = false;
		if (!stays)
			g_hash_table_iter_remove(&iterator);
	}
}

void mx_call_book_settle(MxCallBook *book, MxSite *site, int64_t time)
{
	int64_t calls = (int64_t)(mx_reading_take(site->fds).count - site->seen);

	if (calls <= 0 || !site->thread)
		return;
	append(book, site->thread, (MxSampleRecord){ .time = time, .cpu = -1 }, site->stack, calls);
	site->seen += calls;
	book->without_hit += calls;
}
