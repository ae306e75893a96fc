#include "display/analysis/trace/lock.h"

#include <string.h>

#include "common/base/error.h"
#include "common/format/waits.h"
#include "display/analysis/trace/chains.h"
#include "display/model/profile.h"
#include "display/symbol/demangle.h"

#define JAVA_LOCK "Java lock"
#define PYTHON_LOCK "Python lock"
#define PYTHON_WAIT "Python wait"

typedef enum {
	MX_PYTHON_NO_WAIT, /* the stack is not Python's, or it waits in an extension */
	MX_PYTHON_LOCK,
	MX_PYTHON_SIGNAL,
} PythonWait;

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

/* Whether the thread has parked in a lock, and not in a condition, a latch or a pool. */
static bool java_parks_for_lock(const MxProfile *profile, uint32_t stack)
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

/* Whether the innermost frame is native code of the interpreter. */
/* Some builds have the modules that wait in files of their own. */
static bool python_is_leaf(const MxProfile *profile, uint32_t stack)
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

static PythonWait python_wait(const MxProfile *profile, uint32_t stack)
{
	for (int i = 0; i < MAX_FRAMES && stack; i++) {
		const MxFrame *frame = frame_of(profile, stack);

		if (is_in_module(profile, frame, QUEUE_MODULE))
			return MX_PYTHON_SIGNAL;
		if (python_method(profile, stack))
			return is_idle(profile, stack) ? MX_PYTHON_SIGNAL : MX_PYTHON_LOCK;
		if (frame->type == MX_FRAME_NATIVE && !python_is_leaf(profile, stack) &&
		    !mx_object_is_libc(profile->catalog, frame->owner))
			break;
		stack = mx_stack(profile->recorded, stack)->parent;
	}
	return MX_PYTHON_NO_WAIT;
}

static const struct {
	const char *name;
	bool is_exclusive, is_native;
} kinds[] = {
	{ MX_LABEL_MUTEX, true, true },       { MX_LABEL_RWLOCK, true, true },
	{ MX_LABEL_CONDITION, false, true },  { MX_LABEL_SEMAPHORE, false, true },
	{ MX_LABEL_GIL, true, false },        { MX_LABEL_JAVA_MONITOR, true, false },
	{ JAVA_LOCK, true, false },           { MX_LABEL_JAVA_WAIT, false, false },
	{ MX_LABEL_JAVA_PARK, false, false }, { PYTHON_LOCK, true, false },
	{ PYTHON_WAIT, false, false },
};

#define UNKNOWN_KIND G_N_ELEMENTS(kinds)

struct MxLocks {
	const MxProfile *profile;
	unsigned sync, count, wait; /* events */
	GHashTable *kinds;          /* one more than the kind, by a label and a stack */
	MxTree *known;              /* paths of a process, a label, a kind and a thread */
	GArray *numbers;            /* uint32_t: the lock of each kind's node */
	GArray *locks;              /* MxLock */
	bool *is_traced;            /* by experiment, from 1 */
	int64_t untraced;
};

static bool traces_locks(const MxExperiment *experiment)
{
	const GArray *events = experiment->manifest->events;

	for (guint i = 0; i < events->len; i++)
		if (g_str_equal(g_array_index(events, MxEventType, i).name,
				mx_trace_events[MX_TRACE_SYNC_TIME].name))
			return true;
	return false;
}

MxLocks *mx_locks_new(const MxProfile *profile, GError **error)
{
	unsigned wait = mx_profile_find_event(profile, mx_wait_events[MX_WAIT_LOCK].name);
	MxTraceEvents traced;

	mx_trace_find(&traced, profile);
	if (wait == MX_MAX_EVENTS && traced.events[MX_TRACE_SYNC_TIME] == MX_MAX_EVENTS) {
		mx_fail(error, MX_ERROR_USAGE,
			"locks were not traced; record them with 'mx collect -s on'");
		return NULL;
	}

	MxLocks *locks = g_new(MxLocks, 1);

	*locks = (MxLocks){ .profile = profile,
			    .sync = traced.events[MX_TRACE_SYNC_TIME],
			    .count = traced.events[MX_TRACE_SYNC_COUNT],
			    .wait = wait,
			    .kinds = g_hash_table_new(NULL, NULL),
			    .known = mx_tree_new(),
			    .numbers = g_array_new(FALSE, TRUE, sizeof(uint32_t)),
			    .locks = g_array_new(FALSE, FALSE, sizeof(MxLock)),
			    .is_traced = g_new0(bool, profile->experiments->len + 1) };
	for (guint i = 0; i < profile->experiments->len; i++)
		locks->is_traced[i + 1] = traces_locks(profile->experiments->pdata[i]);
	return locks;
}

void mx_locks_free(MxLocks *locks)
{
	g_free(locks->is_traced);
	g_array_unref(locks->locks);
	g_array_unref(locks->numbers);
	mx_tree_free(locks->known);
	g_hash_table_unref(locks->kinds);
	g_free(locks);
}

MxEventSet mx_locks_times(const MxLocks *locks)
{
	return mx_event_set(locks->sync) | mx_event_set(locks->wait);
}

MxEventSet mx_locks_counts(const MxLocks *locks)
{
	return mx_event_set(locks->count);
}

/* The label of @sample, or a finer one. */
static const char *refine_label(const MxLocks *locks, const MxSample *sample)
{
	static const char *const python_labels[] = { [MX_PYTHON_NO_WAIT] = "",
						     [MX_PYTHON_LOCK] = PYTHON_LOCK,
						     [MX_PYTHON_SIGNAL] = PYTHON_WAIT };
	const MxProfile *profile = locks->profile;
	const char *label = mx_label_text(profile->recorded, sample->label);
	uint32_t stack = sample->stack;

	if (g_str_equal(label, MX_LABEL_JAVA_PARK) && java_parks_for_lock(profile, stack))
		return JAVA_LOCK;
	/* Python's locks are semaphores. Their sampled waits are shown, which have Python frames.
	 */
	if (g_str_has_prefix(label, MX_LABEL_SEMAPHORE) && locks->wait != MX_MAX_EVENTS &&
	    python_is_leaf(profile, stack))
		return "";
	return *label ? label : python_labels[python_wait(profile, stack)];
}

static unsigned find_kind(const char *label)
{
	for (unsigned i = 0; i < UNKNOWN_KIND; i++)
		if (g_str_has_prefix(label, kinds[i].name) &&
		    label[strlen(kinds[i].name)] == (kinds[i].is_native ? ' ' : '\0'))
			return i;
	return UNKNOWN_KIND;
}

static unsigned kind_of(MxLocks *locks, const MxSample *sample)
{
	/* GLib hashes only the lower half. */
	void *key = GSIZE_TO_POINTER((uint64_t)sample->label << 32 |
				     (sample->stack ^ sample->label << 12));
	unsigned found = GPOINTER_TO_UINT(g_hash_table_lookup(locks->kinds, key));

	if (!found) {
		found = find_kind(refine_label(locks, sample)) + 1;
		g_hash_table_insert(locks->kinds, key, GUINT_TO_POINTER(found));
	}
	return found - 1;
}

static uint32_t intern_lock(MxLocks *locks, const MxThread *thread, uint32_t label, unsigned kind)
{
	MxTree *known = locks->known;
	uint32_t node = mx_tree_child(known, 0, thread->process->index);

	node = mx_tree_child(known, mx_tree_child(known, node, label), kind);
	if (node >= locks->numbers->len) {
		MxLock lock = { .process = thread->process,
				.kind = kinds[kind].name,
				.label = mx_label_text(locks->profile->recorded, label),
				.is_exclusive = kinds[kind].is_exclusive,
				.is_native = kinds[kind].is_native };

		g_array_append_val(locks->locks, lock);
		g_array_append_val(g_array_set_size(locks->numbers, node), locks->locks->len);
	}

	uint32_t number = g_array_index(locks->numbers, uint32_t, node), before = known->count;

	mx_tree_child(known, node, thread->index);
	g_array_index(locks->locks, MxLock, number - 1).threads += known->count - before;
	return number;
}

uint32_t mx_locks_classify(const MxThread *thread, const MxSample *sample, void *context)
{
	MxLocks *locks = context;
	bool is_sampled = sample->event == locks->wait;

	if (!is_sampled && sample->event != locks->sync && sample->event != locks->count)
		return 0;

	unsigned kind = kind_of(locks, sample);

	if (kind == UNKNOWN_KIND && is_sampled &&
	    !locks->is_traced[thread->process->experiment->number])
		locks->untraced += sample->weight;
	if (kind == UNKNOWN_KIND || kinds[kind].is_native == is_sampled)
		return 0;
	return intern_lock(locks, thread, sample->label, kind);
}

int64_t mx_locks_untraced_time(const MxLocks *locks)
{
	return locks->untraced;
}

const MxLock *mx_lock(const MxLocks *locks, uint32_t number)
{
	return &g_array_index(locks->locks, MxLock, number - 1);
}

char *mx_lock_address(const MxLock *lock)
{
	const char *address = lock->label + strlen(lock->kind) + 1;

	return lock->is_native ? g_strndup(address, strcspn(address, " ")) : NULL;
}

char *mx_lock_variable(const MxLock *lock)
{
	const char *space =
		lock->is_native ? strchr(lock->label + strlen(lock->kind) + 1, ' ') : NULL;

	if (!space)
		return NULL;

	/* GCC numbers the static variables of functions, as in "lock.0". */
	const char *name = space + 1, *offset = strchrnul(name, '+');
	g_autofree char *symbol = g_strndup(name, strcspn(name, ".@+"));
	g_autofree char *demangled = mx_demangle(symbol, false);

	return g_strconcat(demangled ?: symbol, offset, NULL);
}
