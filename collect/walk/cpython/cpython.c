#include "collect/walk/cpython/cpython.h"

#include <inttypes.h>

#include "collect/walk/cpython/chain.h"
#include "collect/walk/cpython/code.h"
#include "collect/walk/cpython/states.h"
#include "collect/walk/cpython/threading.h"
#include "collect/walk/cpython/weave.h"

/* A few samples come before a process is switched to ptrace, and a few find a frame half made. */
#define TOLERATED_SAMPLES 30
#define TOLERATED_PERCENT 2

static MxRuntimeWalker *new_walker(MxTarget *target, const MxPyBuild *build)
{
	MxPython python = {
		.walker = { .type = &mx_runtime_cpython },
		.target = target,
		.build = *build,
		.copies = mx_copies_new(&target->memory),
		.states = g_hash_table_new(NULL, NULL),
		.codes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)mx_py_code_unref),
	};

	return g_memdup2(&python, sizeof(python));
}

static MxRuntimeWalker *open_python(MxTarget *target, const MxMapping *mapping)
{
	MxPyBuild build = { 0 };
	uint64_t bias;

	if (!mx_mapping_bias(mapping, &bias))
		return NULL;

	const char *obstacle = mx_py_build_find(&build, mapping->object, bias);

	if (obstacle) {
		mx_log_warn(target->log, target->process,
			    "unknown Python (%s: %s): only its native frames are shown",
			    build.version, obstacle);
		return NULL;
	}
	mx_log_note(target->log, target->process, "Python %s", build.version);
	return new_walker(target, &build);
}

static MxRuntimeWalker *inherit(MxTarget *target, const MxRuntimeWalker *parent)
{
	return new_walker(target, &((const MxPython *)parent)->build);
}

static void clear_frame(void *frame)
{
	g_clear_pointer(&((MxPyFrame *)frame)->code, mx_py_code_unref);
}

static void free_thread(void *data)
{
	MxPyThread *thread = data;

	g_hash_table_unref(thread->expected);
	g_array_unref(thread->frames);
	g_free(thread);
}

static MxPyThread *own_thread(MxRuntimeThread *notes)
{
	if (!notes->own) {
		MxPyThread thread = { .expected = g_hash_table_new_full(NULL, NULL, NULL, g_free),
				      .frames = g_array_new(FALSE, FALSE, sizeof(MxPyFrame)) };

		g_array_set_clear_func(thread.frames, clear_frame);
		notes->own = g_memdup2(&thread, sizeof(thread));
		notes->free_own = free_thread;
	}
	return notes->own;
}

static void hold(MxRuntimeWalker *walker, const MxSnapshot *snapshot, MxRuntimeThread *notes)
{
	MxPython *python = (MxPython *)walker;
	MxPyThread *thread = own_thread(notes);
	uint64_t tops[MX_PY_MAX_STATES];

	thread->pointer = snapshot->thread_pointer;
	thread->held = thread->pointer;
	thread->has_gil = thread->broken = false;
	g_array_set_size(thread->frames, 0);
	if (!thread->held)
		return;
	mx_copies_reset(python->copies);
	mx_py_states_want(python, thread);
	mx_py_chain_want(python, thread, snapshot);

	size_t count = mx_py_states_find(python, thread, tops);

	for (size_t i = 0; i < count && !thread->broken; i++)
		thread->broken = !mx_py_chain_read(python, thread, snapshot, tops[i]);
	mx_py_code_resolve(python, thread);
}

static bool lacks_code(const MxPyThread *thread)
{
	for (guint i = 0; i < thread->frames->len; i++)
		if (!mx_py_frame(thread, i)->code)
			return true;
	return false;
}

static bool weave(MxRuntimeWalker *walker, const MxSnapshot *snapshot, MxRuntimeThread *notes,
		  MxFrames *frames, bool whole)
{
	MxPython *python = (MxPython *)walker;
	MxPyThread *thread = notes->own;

	notes->has_gil = false;
	if (!thread || !thread->held || !snapshot->thread_pointer) {
		python->unheld += mx_py_is_evaluating(python);
		return whole;
	}
	thread->held = false;
	notes->has_gil = thread->has_gil;
	/* Its state may have been passed over before it was the thread's own. */
	if (!thread->frames->len && mx_py_is_evaluating(python)) {
		thread->searched = 0;
		thread->broken = true;
	}
	mx_py_code_confirm(python, thread);
	mx_copies_reset(python->copies);
	mx_py_weave(python, thread, frames, whole);
	python->held++;
	python->spoiled += thread->broken || lacks_code(thread);
	return whole && !thread->broken;
}

static bool identify(MxRuntimeWalker *walker, G_GNUC_UNUSED uint64_t sp, MxRuntimeThread *notes,
		     MxThreadIdentity *identity)
{
	const MxPyThread *thread = notes->own;

	if (!thread || !thread->state)
		return false;
	identity->name = mx_py_thread_name((MxPython *)walker, thread);
	mx_copies_reset(((MxPython *)walker)->copies);
	identity->group = g_strdup("");
	identity->parent = g_strdup("");
	return identity->name;
}

static void state_losses(const MxPython *python)
{
	MxTarget *target = python->target;
	bool is_much = python->spoiled > TOLERATED_SAMPLES &&
		       python->spoiled > python->held * TOLERATED_PERCENT / 100;

	if (python->spoiled)
		(is_much ? mx_log_warn
			 : mx_log_note)(target->log, target->process,
					"%" PRIu64 " of %" PRIu64
					" samples lack Python frames that could not be read",
					python->spoiled, python->held);
	if (python->unheld > MAX(python->held, TOLERATED_SAMPLES))
		mx_log_warn(target->log, target->process,
			    "some samples lack Python frames, which only ptrace reads");
}

static void free_python(MxRuntimeWalker *walker)
{
	MxPython *python = (MxPython *)walker;

	state_losses(python);
	mx_copies_free(python->copies);
	g_hash_table_unref(python->states);
	g_hash_table_unref(python->codes);
	g_free(python->sieve);
	g_free(python);
}

const MxRuntimeType mx_runtime_cpython = {
	.is_in = mx_py_is_interpreter,
	.open = open_python,
	.inherit = inherit,
	.hold = hold,
	.weave = weave,
	.identify = identify,
	.free = free_python,
};
