/* Adds the Python frames of CPython to native stacks. */
#include <inttypes.h>

#include "collect/walk/cpython/code.h"
#include "collect/walk/cpython/interleave.h"
#include "collect/walk/cpython/objects.h"
#include "collect/walk/cpython/reader.h"

/* A few samples come before a process is known to be Python, or find a frame half made. */
#define TOLERATED_SAMPLES 30
#define TOLERATED_PERCENT 2

/* What the recorder's thread remembers of a thread. */
typedef struct {
	MxHeapReader *reader; /* a reference */
	pid_t tid;
	uint64_t pointer; /* 0 unless Python knows it */
} PythonThread;

static MxRuntimeWalker *new_walker(MxTarget *target, const MxPyBuild *build)
{
	MxPython *python = g_new(MxPython, 1);

	*python = (MxPython){ .walker = { .type = &mx_runtime_cpython },
			      .target = target,
			      .build = *build };
	mx_py_reader_start(python);
	return &python->walker;
}

static MxRuntimeWalker *open_python(MxTarget *target, const MxMapping *mapping)
{
	MxPyBuild build = { 0 };
	uint64_t bias;

	if (!mx_mapping_bias(mapping, &bias))
		return NULL;

	const char *obstacle = mx_py_build_find(&build, mapping->object, bias);

	if (obstacle) {
		mx_target_warn(target, "unknown Python (%s: %s): only its native frames are shown",
			       build.version, obstacle);
		return NULL;
	}
	mx_target_note(target, "Python %s", build.version);
	return new_walker(target, &build);
}

static MxRuntimeWalker *inherit(MxTarget *target, const MxRuntimeWalker *parent)
{
	return new_walker(target, &((const MxPython *)parent)->build);
}

static void forget_thread(void *data)
{
	PythonThread *state = data;
	MxPython *python = mx_py_reader_lock(state->reader);

	if (python)
		g_hash_table_remove(python->threads, GINT_TO_POINTER(state->tid));
	mx_py_reader_unlock(state->reader);
	g_atomic_rc_box_release(state->reader);
	g_free(state);
}

static void remember(MxRuntimeThread *state, const MxPyFrames *found)
{
	if (!state->own) {
		state->own = g_memdup2(&(PythonThread){ g_atomic_rc_box_acquire(found->reader),
							.tid = found->tid },
				       sizeof(PythonThread));
		state->free_own = forget_thread;
	}
	((PythonThread *)state->own)->pointer = found->thread.state ? found->thread.pointer : 0;
	state->has_gil = found->thread.has_gil;
}

static bool lacks_code(const MxPyThread *thread)
{
	for (guint i = 0; i < thread->frames->len; i++)
		if (!mx_py_frame(thread, i)->code)
			return true;
	return false;
}

static void confirm(MxPython *python, MxPyFrames *found, bool has_registers)
{
	mx_py_reader_lock(found->reader);

	MxPyThread *known = g_hash_table_lookup(python->threads, GINT_TO_POINTER(found->tid));
	bool is_empty = !found->thread.frames->len;

	found->thread.broken |= is_empty && mx_py_is_evaluating(python);
	/* Its state may have been passed over before it was the thread's own. */
	if (known && is_empty && (found->thread.broken || !has_registers))
		known->searched = 0;
	mx_py_code_confirm(python, &found->thread);
	mx_py_reader_unlock(found->reader);
}

static MxUnseenFrames find_unseen(const MxSnapshot *snapshot, const MxPyThread *thread)
{
	if (snapshot->gap == MX_GAP_KERNEL)
		return MX_UNSEEN_KERNEL;
	return thread->has_gil ? MX_UNSEEN_INTERPRETER : MX_UNSEEN_NATIVE;
}

static bool interleave(MxRuntimeWalker *walker, const MxSnapshot *snapshot, MxRuntimeThread *state,
		       MxFrames *frames, bool whole)
{
	MxPython *python = (MxPython *)walker;
	MxPyFrames *found = (MxPyFrames *)snapshot->heap;

	state->has_gil = false;
	if (!found || found->reader != walker->heap) {
		python->unheld += mx_py_is_evaluating(python);
		return whole && !snapshot->is_late;
	}

	MxPyThread *thread = &found->thread;

	remember(state, found);

	bool is_switching = mx_py_cut_at_switch(python, frames);

	whole = !is_switching && (mx_py_cut_at_greenlet(python, thread, frames) || whole);
	confirm(python, found, !snapshot->gap);
	if (snapshot->gap && thread->frames->len)
		mx_frames_add(frames, MX_FRAME_UNSEEN, 0, 0, find_unseen(snapshot, thread));
	mx_py_interleave(python, thread, frames, whole);
	python->held++;
	python->incomplete += thread->broken || lacks_code(thread);
	return (whole || is_switching || snapshot->gap) && !thread->broken;
}

static bool identify(MxRuntimeWalker *walker, G_GNUC_UNUSED uint64_t sp, MxRuntimeThread *thread,
		     MxThreadIdentity *identity)
{
	const PythonThread *state = thread->own;

	if (!state || !state->pointer)
		return false;
	identity->name = mx_py_thread_name(mx_py_reader_lock(walker->heap), state->pointer);
	mx_py_reader_unlock(walker->heap);
	identity->group = g_strdup("");
	identity->parent = g_strdup("");
	return identity->name;
}

static void state_losses(const MxPython *python)
{
	MxTarget *target = python->target;
	bool is_much = python->incomplete > TOLERATED_SAMPLES &&
		       python->incomplete > python->held * TOLERATED_PERCENT / 100;

	if (python->incomplete)
		mx_log_add(target->log, is_much, target->process,
			   "%" PRIu64 " of %" PRIu64
			   " samples lack Python frames that could not be read",
			   python->incomplete, python->held);
	if (python->unheld > MAX(python->held, TOLERATED_SAMPLES))
		mx_target_warn(
			target,
			"some samples lack Python frames, since their thread could not be held");
}

static void free_python(MxRuntimeWalker *walker)
{
	MxPython *python = (MxPython *)walker;

	state_losses(python);
	mx_py_reader_end(python);
	g_free(python);
}

const MxRuntimeType mx_runtime_cpython = {
	.is_in = mx_py_is_interpreter,
	.open = open_python,
	.inherit = inherit,
	.interleave = interleave,
	.identify = identify,
	.free = free_python,
};
