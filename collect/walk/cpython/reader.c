#include "collect/walk/cpython/reader.h"

#include "collect/system/clock.h"
#include "collect/walk/cpython/chain.h"
#include "collect/walk/cpython/code.h"
#include "collect/walk/cpython/states.h"

/* To sleep for the lock would let the thread go that is to be read. */
#define SPIN_PATIENCE (100 * MX_MICROSECOND)
#define FEW_SAMPLES 3
#define MAX_THREADS 8192

typedef struct {
	MxHeapReader base;
	GMutex lock;
	MxPython *python;
} FrameReader;

MxPython *mx_py_reader_lock(MxHeapReader *base)
{
	FrameReader *reader = (FrameReader *)base;

	for (int64_t end = 0; !g_mutex_trylock(&reader->lock);) {
		end = end ?: mx_clock_now() + SPIN_PATIENCE;
		if (mx_clock_now() > end) {
			g_mutex_lock(&reader->lock);
			break;
		}
	}
	return reader->python;
}

void mx_py_reader_unlock(MxHeapReader *base)
{
	FrameReader *reader = (FrameReader *)base;

	if (reader->python)
		mx_copies_reset(reader->python->copies);
	g_mutex_unlock(&reader->lock);
}

static void clear_frame(void *frame)
{
	g_clear_pointer(&((MxPyFrame *)frame)->code, mx_py_code_unref);
}

static void free_thread(void *thread)
{
	g_hash_table_unref(((MxPyThread *)thread)->expected);
	g_free(thread);
}

static MxPyThread *find_thread(MxPython *python, pid_t tid, uint64_t pointer)
{
	MxPyThread *thread = g_hash_table_lookup(python->threads, GINT_TO_POINTER(tid));

	if (thread && thread->pointer == (pointer ?: thread->pointer) && (pointer || thread->state))
		return thread;
	pointer = pointer ?: mx_py_states_find_pointer(python, tid);
	if (!pointer)
		return NULL;
	/* Those of threads that ended without a sample are removed no other way. */
	if (g_hash_table_size(python->threads) >= MAX_THREADS)
		g_hash_table_remove_all(python->threads);
	thread = g_new(MxPyThread, 1);
	*thread = (MxPyThread){ .pointer = pointer,
				.expected = g_hash_table_new_full(NULL, NULL, NULL, g_free) };
	g_hash_table_insert(python->threads, GINT_TO_POINTER(tid), thread);
	return thread;
}

static void read_thread(MxPython *python, MxPyThread *thread, const MxSnapshot *snapshot)
{
	uint64_t tops[MX_PY_MAX_STATES];

	thread->has_gil = thread->broken = false;
	thread->frames = g_array_sized_new(FALSE, FALSE, sizeof(MxPyFrame), 16);
	g_array_set_clear_func(thread->frames, clear_frame);
	mx_py_states_want(python, thread);
	mx_py_chain_want(python, thread, snapshot);

	size_t count = mx_py_states_find(python, thread, tops);

	for (size_t i = 0; i < count && !thread->broken; i++)
		thread->broken = !mx_py_chain_read(python, thread, snapshot, tops[i]);
}

static uint64_t hash_place(const MxPyThread *thread)
{
	uint64_t hash = 0;

	for (guint i = 0; i < thread->frames->len; i++)
		hash = (hash * 31 + mx_py_frame(thread, i)->code_address) *
			       UINT64_C(0x9e3779b97f4a7c15) +
		       mx_py_frame(thread, i)->instruction;
	return hash;
}

static void free_frames(MxHeapFrames *base)
{
	MxPyFrames *frames = (MxPyFrames *)base;

	g_array_unref(frames->thread.frames);
	g_atomic_rc_box_release(frames->reader);
	g_free(frames);
}

static MxHeapFrames *read_frames(MxHeapReader *reader, pid_t tid, const MxSnapshot *snapshot)
{
	MxPython *python = mx_py_reader_lock(reader);
	MxPyThread *thread = python ? find_thread(python, tid, snapshot->thread_pointer) : NULL;
	MxPyFrames *frames = thread ? g_new(MxPyFrames, 1) : NULL;

	if (frames) {
		read_thread(python, thread, snapshot);

		/* Code changes so seldom that it matters little if the thread runs again by now. */
		int64_t read_until = mx_copies_read_until(python->copies);

		mx_py_code_resolve(python, thread);
		*frames = (MxPyFrames){
			{ free_frames, hash_place(thread), read_until,
			  mx_py_is_evaluator(python, snapshot->registers.value[MX_REG_PC]) },
			g_atomic_rc_box_acquire(reader),
			tid,
			*thread,
		};
		frames->thread.expected = NULL;
		thread->frames = NULL;
	}
	mx_py_reader_unlock(reader);
	return (MxHeapFrames *)frames;
}

void mx_py_reader_start(MxPython *python)
{
	FrameReader *reader = g_atomic_rc_box_new0(FrameReader);

	reader->base.read = read_frames;
	reader->python = python;
	python->walker.heap = &reader->base;
	python->memory = python->target->memory;
	python->copies = mx_copies_new(&python->memory);
	python->threads = g_hash_table_new_full(NULL, NULL, NULL, free_thread);
	python->states = g_hash_table_new(NULL, NULL);
	python->codes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)mx_py_code_unref);
}

void mx_py_reader_end(MxPython *python)
{
	FrameReader *reader = (FrameReader *)python->walker.heap;

	mx_py_reader_lock(&reader->base);
	reader->python = NULL;
	mx_py_reader_unlock(&reader->base);
	g_atomic_rc_box_release(reader);
	/* One that has exec'd a set-user-ID program may be read before that is known. */
	python->target->memory.denied |= python->memory.denied && python->held > FEW_SAMPLES;
	mx_copies_free(python->copies);
	g_hash_table_unref(python->threads);
	g_hash_table_unref(python->states);
	g_hash_table_unref(python->codes);
	g_free(python->seen);
}
