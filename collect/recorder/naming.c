#include "collect/recorder/naming.h"

#include "collect/recorder/thread.h"
#include "collect/system/clock.h"
#include "common/base/units.h"

/* A runtime need not tell the kernel of a new name, so a running thread's is read this often. */
#define LOOKUP_DELAY (5 * MX_MILLISECOND)
#define KNOWN_LOOKUP_DELAY (20 * MX_MILLISECOND)
/* A thread that names itself after less CPU time than this has had the name from its start. */
#define START_NS (20 * MX_MILLISECOND)
/* The runtime is read later than the event at hand, by up to this. */
#define LONGEST_LAG (100 * MX_MILLISECOND)

void mx_thread_identity_clear(MxThreadIdentity *identity)
{
	g_free(identity->name);
	g_free(identity->group);
	g_free(identity->parent);
}

static int64_t event_time(const MxLiveThread *thread)
{
	return thread->process->recording->round.time;
}

static void write_name(const MxLiveThread *thread, int64_t time, bool is_renamed)
{
	const MxThreadIdentity *identity = &thread->naming.recorded;

	mx_stream_append(thread->process->events, MX_RECORD_THREAD_NAME,
			 &(MxThreadNameRecord){ time, thread->record.id, identity->name,
						identity->group, identity->parent, is_renamed });
}

void mx_thread_inherit_name(MxLiveThread *thread, const char *name)
{
	g_strlcpy(thread->kernel_name, name, sizeof(thread->kernel_name));
	thread->naming = (MxNaming){ .recorded.name = g_strdup(name),
				     .is_inherited = true,
				     .lookup_delay = LOOKUP_DELAY };
	write_name(thread, event_time(thread), false);
}

/* A JVM may put ".." in the place of what does not fit. */
static bool is_kernel_name_of(const MxLiveThread *thread, const char *name)
{
	const char *own = thread->kernel_name, *gap = strstr(own, "..");

	if (strlen(own) < sizeof(thread->kernel_name) - 1)
		return g_str_equal(own, name);
	return g_str_has_prefix(name, own) ||
	       (gap && !strncmp(own, name, gap - own) && g_str_has_suffix(name, gap + 2));
}

/* @used is the CPU time for which it is known to have had the old name. */
static void rename_after(MxLiveThread *thread, const char *name, int64_t used)
{
	MxNaming *naming = &thread->naming;
	bool is_first = naming->is_inherited && used < START_NS;

	g_strlcpy(thread->kernel_name, name, sizeof(thread->kernel_name));
	naming->next_lookup = 0;
	if (!naming->is_by_runtime && g_str_equal(name, naming->recorded.name))
		return;
	/* The runtime may have given the whole of it already, being read later than the event. */
	if (!naming->is_by_runtime || naming->last_read < event_time(thread) ||
	    !is_kernel_name_of(thread, naming->recorded.name)) {
		g_free(naming->recorded.name);
		naming->recorded.name = g_strdup(name);
	}
	naming->is_inherited = false;
	naming->announced = naming->is_by_runtime ? event_time(thread) : 0;
	write_name(thread, event_time(thread), !is_first);
}

void mx_thread_rename(MxLiveThread *thread, const char *name)
{
	rename_after(thread, name, thread->naming.sampled_ns);
}

void mx_thread_notice_name(MxLiveThread *thread, const char *name, int64_t used)
{
	/* A sample may arrive after a later reading. */
	if (used < thread->naming.noticed_ns)
		return;
	if (!g_str_equal(name, thread->kernel_name))
		rename_after(thread, name, thread->naming.noticed_ns);
	thread->naming.noticed_ns = used;
}

/* Takes over the strings of @identity if they are new, and leaves it the old ones. */
static void take_identity(MxLiveThread *thread, MxThreadIdentity *identity)
{
	MxNaming *naming = &thread->naming;
	MxThreadIdentity old = naming->recorded;
	int64_t now = mx_clock_now() - thread->process->recording->round.origin;
	bool is_new = !g_str_equal(identity->name, old.name);
	bool is_renamed = is_new && naming->is_by_runtime && !naming->announced;

	/* It may have a later name by now, which the kernel will tell of. */
	if (naming->announced && event_time(thread) < naming->announced + LONGEST_LAG &&
	    !is_kernel_name_of(thread, identity->name))
		return;
	/* Such a reading can only complete the first name that the kernel has. */
	if (identity->may_be_stale && is_new &&
	    (naming->is_by_runtime || !is_kernel_name_of(thread, identity->name)))
		return;
	if (is_new || g_strcmp0(identity->group, old.group) ||
	    g_strcmp0(identity->parent, old.parent)) {
		naming->recorded = *identity;
		*identity = old;
		write_name(thread, is_renamed ? (naming->last_read + now) / 2 : event_time(thread),
			   is_renamed);
	}
	if (is_renamed)
		naming->lookup_delay = 0;
	naming->is_by_runtime = true;
	naming->is_inherited = false;
	naming->announced = 0;
	naming->last_read = now;
}

static bool ask_runtime(MxLiveThread *thread, MxRuntimeWalker *runtime, MxRuntimeThread *state,
			uint64_t sp)
{
	MxThreadIdentity identity = { 0 };
	bool is_known = runtime->type->identify(runtime, sp, state, &identity);

	if (is_known)
		take_identity(thread, &identity);
	mx_thread_identity_clear(&identity);
	return is_known;
}

/* Of two runtimes that know the thread, the first names it. */
void mx_thread_look_up_name(MxLiveThread *thread, uint64_t sp)
{
	MxNaming *naming = &thread->naming;
	bool asked = false, is_known = false;

	if (event_time(thread) < naming->next_lookup)
		return;
	for (MxRuntime id = 0; !is_known && id < MX_RUNTIMES; id++) {
		MxRuntimeWalker *runtime = thread->process->target.runtimes[id];

		if (runtime && (runtime->code_end || !runtime->type->step)) {
			asked = true;
			is_known = ask_runtime(thread, runtime, &thread->states[id], sp);
		}
	}
	if (!asked)
		return;
	naming->next_lookup = event_time(thread) + MAX(naming->lookup_delay, LOOKUP_DELAY);
	naming->lookup_delay += naming->lookup_delay / 2;
	if (is_known || naming->is_by_runtime)
		naming->lookup_delay = MIN(naming->lookup_delay, KNOWN_LOOKUP_DELAY);
}
