#include "display/filter/token.h"

#include "common/base/units.h"
#include "display/analysis/phases.h"
#include "display/analysis/waits/path.h"

#define VALUE(name, expression)                                                                    \
	static int64_t name(G_GNUC_UNUSED const MxAnalysis *analysis,                              \
			    G_GNUC_UNUSED const MxThread *thread,                                  \
			    G_GNUC_UNUSED const MxSample *sample)                                  \
	{                                                                                          \
		return expression;                                                                 \
	}

/* clang-format off */
VALUE(get_time, sample->time)
VALUE(get_second, sample->time / MX_SECOND)
VALUE(get_period, mx_experiment_period(thread->process->experiment, sample->time))
VALUE(get_thread, thread->number)
VALUE(get_experiment, thread->process->experiment->number)
VALUE(get_group, thread->process->experiment->group)
VALUE(get_rank, thread->process->experiment->manifest->rank)
VALUE(get_tid, thread->tid)
VALUE(get_pid, thread->process->info.pid)
VALUE(get_cpu, sample->cpu)
VALUE(get_gil, sample->gil)
VALUE(get_gc_pause, mx_process_gc_pause(thread->process, sample->time))
VALUE(get_phase, mx_times_count_until(thread->process->experiment->phases, sample->time) + 1)
VALUE(get_critical, mx_is_critical(analysis, thread, sample->time))
VALUE(get_tier, analysis->roles[sample->stack].tier)

const MxToken mx_tokens[] = {
	{ "TSTAMP", "Nanoseconds since the experiment began",
	  .value = get_time, .by_time = true, .is_time = true, .time_unit = 1 },
	{ "Seconds", "The second of the run, from 0",
	  .value = get_second, .by_time = true, .time_unit = MX_SECOND },
	{ "Samples", "The period between resource samples or marks, from 1",
	  .value = get_period, .by_time = true },
	{ "SAMPLE_MAP", "The same as Samples", .value = get_period, .by_time = true },
	{ "PHASE", "The phase that 'phases' shows, from 1",
	  .value = get_phase, .by_time = true, .prepare = mx_phases_find },
	{ "GCEVENT_MAP", "The number of the process's GC pause, from 1, or 0 outside them",
	  .value = get_gc_pause, .by_time = true },
	{ "THRID", "The thread's number in its experiment, from 1",
	  .value = get_thread, .by_thread = true, .is_thread = true },
	{ "LWPID", "The same as THRID", .value = get_thread, .by_thread = true, .is_thread = true },
	{ "JTHREAD", "The same as THRID", .value = get_thread, .by_thread = true, .is_thread = true },
	{ "EXPID", "The experiment's number, from 1", .value = get_experiment, .by_thread = true },
	{ "EXPGRID", "The number of the experiment's group, from 1",
	  .value = get_group, .by_thread = true },
	{ "RANK", "The rank in a parallel job, or -1", .value = get_rank, .by_thread = true },
	{ "TID", "The kernel's thread id", .value = get_tid, .by_thread = true, .is_thread = true },
	{ "PID", "The kernel's process id", .value = get_pid, .by_thread = true },
	{ "CPUID", "The kernel's CPU number, or -1", .value = get_cpu },
	{ "TIER", "The JIT tier of the running Java code: 0 is the interpreter, -1 other code",
	  .value = get_tier },
	{ "GIL", "1 if the thread held Python's global interpreter lock, else 0", .value = get_gil },
	{ "CRITICAL", "1 if the thread was on the critical path, else 0",
	  .value = get_critical, .prepare = mx_paths_prepare },
	{ "LEAF", "The running function", MX_TOKEN_LEAF, .mode = MX_VIEW_CURRENT },
	{ "COMPILING", "The method that a JIT compiler is working on",
	  MX_TOKEN_LEAF, .is_subject = true },
	{ "STACK", "The stack in the current view mode", MX_TOKEN_STACK, .mode = MX_VIEW_CURRENT },
	{ "USTACK", "The stack in user mode", MX_TOKEN_STACK, .mode = MX_VIEW_USER },
	{ "XSTACK", "The stack in expert mode", MX_TOKEN_STACK, .mode = MX_VIEW_EXPERT },
	{ "MSTACK", "The stack in machine mode", MX_TOKEN_STACK, .mode = MX_VIEW_MACHINE },
	{ "LABEL", "The lock, file or other object that the sample is about", .kind = MX_TOKEN_LABEL },
	{ "FNAME", "FNAME(\"REGEX\"): the functions whose whole name matches",
	  .kind = MX_TOKEN_FUNCTIONS },
	{ "TNAME", "TNAME(\"REGEX\"): the threads whose whole name matches",
	  MX_TOKEN_THREADS, .thread_text = offsetof(MxThread, name) },
	{ "JGROUP", "JGROUP(\"REGEX\"): the Java threads whose group matches",
	  MX_TOKEN_THREADS, .thread_text = offsetof(MxThread, group) },
	{ "JPARENT", "JPARENT(\"REGEX\"): the Java threads whose group's parent matches",
	  MX_TOKEN_THREADS, .thread_text = offsetof(MxThread, parent_group) },
	{ "LNAME", "LNAME(\"REGEX\"): the labels whose whole text matches", .kind = MX_TOKEN_LABELS },
	{ "True", "1", MX_TOKEN_CONSTANT, .constant = 1 },
	{ "False", "0", MX_TOKEN_CONSTANT, .constant = 0 },
	{ 0 },
};
/* clang-format on */

const MxToken *mx_token_find(const char *name)
{
	for (const MxToken *token = mx_tokens; token->name; token++)
		if (!g_ascii_strcasecmp(token->name, name))
			return token;
	return NULL;
}
