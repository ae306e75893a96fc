#include "display/trace/runtimes.h"

#include "display/trace/chains.h"

/* How far from the wait the method that asked for it can be, with the runtime's own frames. */
#define MAX_FRAMES 32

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

bool mx_python_is_leaf(const MxProfile *profile, uint32_t stack)
{
	const MxFrame *frame = frame_of(profile, stack);

	return frame->type == MX_FRAME_NATIVE &&
	       mx_object(profile->catalog, frame->owner)->runtime == MX_RUNTIME_CPYTHON;
}

MxPythonWait mx_python_wait(const MxProfile *profile, uint32_t stack)
{
	for (int i = 0; i < MAX_FRAMES && stack; i++) {
		const MxFrame *frame = frame_of(profile, stack);
		const MxMethodRecord *method = method_of(profile->recorded, frame->scope);

		if (frame->scope && method->runtime == MX_RUNTIME_CPYTHON)
			return waits_for_signal(method) ? MX_PYTHON_SIGNAL : MX_PYTHON_LOCK;
		if (frame->type == MX_FRAME_NATIVE && !mx_python_is_leaf(profile, stack) &&
		    !mx_object_is_libc(profile->catalog, frame->owner))
			break;
		stack = mx_stack(profile->recorded, stack)->parent;
	}
	return MX_PYTHON_NO_WAIT;
}
