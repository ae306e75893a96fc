#include "display/analysis/trace/runtimes.h"

#include "display/analysis/trace/chains.h"

/* How far from the wait the method that asked for it can be, with the runtime's own frames. */
#define MAX_FRAMES 32
#define QUEUE_MODULE "_queue."

static const MxFrame *frame_of(const MxProfile *profile, uint32_t stack)
{
	return mx_frame(profile->recorded, mx_stack(profile->recorded, stack)->frame);
}

static const MxMethodRecord *method_of(const MxRecorded *recorded, uint32_t scope)
{
	return &mx_method(recorded, mx_scope(recorded, scope)->method)->record;
}

bool mx_java_parks_for_lock(const MxProfile *profile, uint32_t stack)
{
	const MxRecorded *recorded = profile->recorded;

	for (int i = 0; i < MAX_FRAMES && stack; i++) {
		for (uint32_t at = frame_of(profile, stack)->scope; at;
		     at = mx_scope(recorded, at)->parent) {
			const char *holder = method_of(recorded, at)->holder;

			if (g_str_has_prefix(holder, "java/util/concurrent/locks/Reentrant") ||
			    g_str_has_prefix(holder, "java/util/concurrent/locks/StampedLock"))
				return true;
		}
		stack = mx_stack(recorded, stack)->parent;
	}
	return false;
}

/* The standard library builds its events, queues and joins from locks that stay held. */
static bool waits_for_signal(const MxMethodRecord *method)
{
	static const char *const files[] = { "/threading.py", "/queue.py",
					     "/concurrent/futures/thread.py",
					     "/multiprocessing/pool.py",
					     "/multiprocessing/synchronize.py" };

	if (g_str_has_suffix(method->name, "__enter__") ||
	    g_str_has_suffix(method->name, "_acquire_restore"))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
		if (g_str_has_suffix(method->file, files[i]))
			return true;
	return false;
}

/* Readers of these queues take turns by a lock, whose holder waits for the next item. */
static bool waits_for_item(const MxMethodRecord *method)
{
	return g_str_has_suffix(method->file, "/multiprocessing/queues.py") &&
	       g_str_has_suffix(method->name, "get");
}

static bool is_in_module(const MxProfile *profile, const MxFrame *frame, const char *prefix)
{
	return frame->type == MX_FRAME_NATIVE &&
	       g_str_has_prefix(mx_object(profile->catalog, frame->owner)->name, prefix);
}

/* Some builds have the modules that wait in files of their own. */
bool mx_python_is_leaf(const MxProfile *profile, uint32_t stack)
{
	const MxFrame *frame = frame_of(profile, stack);

	return (frame->type == MX_FRAME_NATIVE &&
		mx_object(profile->catalog, frame->owner)->runtime == MX_RUNTIME_CPYTHON) ||
	       is_in_module(profile, frame, QUEUE_MODULE) ||
	       is_in_module(profile, frame, "_multiprocessing.");
}

static const MxMethodRecord *python_method(const MxProfile *profile, uint32_t stack)
{
	uint32_t scope = frame_of(profile, stack)->scope;
	const MxMethodRecord *method = method_of(profile->recorded, scope);

	return scope && method->runtime == MX_RUNTIME_CPYTHON ? method : NULL;
}

/* Whether the Python frame of @stack, or its Python caller, is idle in the standard library. */
static bool is_idle(const MxProfile *profile, uint32_t stack)
{
	const MxMethodRecord *own = python_method(profile, stack), *caller = NULL;

	for (int i = 0; i < MAX_FRAMES && stack && !caller; i++) {
		stack = mx_stack(profile->recorded, stack)->parent;
		caller = python_method(profile, stack);
	}
	return waits_for_signal(own) || waits_for_item(own) || (caller && waits_for_item(caller));
}

MxPythonWait mx_python_wait(const MxProfile *profile, uint32_t stack)
{
	for (int i = 0; i < MAX_FRAMES && stack; i++) {
		const MxFrame *frame = frame_of(profile, stack);

		if (is_in_module(profile, frame, QUEUE_MODULE))
			return MX_PYTHON_SIGNAL;
		if (python_method(profile, stack))
			return is_idle(profile, stack) ? MX_PYTHON_SIGNAL : MX_PYTHON_LOCK;
		if (frame->type == MX_FRAME_NATIVE && !mx_python_is_leaf(profile, stack) &&
		    !mx_object_is_libc(profile->catalog, frame->owner))
			break;
		stack = mx_stack(profile->recorded, stack)->parent;
	}
	return MX_PYTHON_NO_WAIT;
}
