#include "display/analysis/select/tokens.h"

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

const MxSampleToken mx_tokens[] = {
	{ { "TSTAMP", .by_time = true, .is_time = true },
	  "Nanoseconds since the experiment began", .value = get_time, .time_unit = 1 },
	{ { "Seconds", .by_time = true }, "The second of the run, from 0",
	  .value = get_second, .time_unit = MX_SECOND },
	{ { "Samples", .by_time = true }, "The period between resource samples or marks, from 1",
	  .value = get_period },
	{ { "SAMPLE_MAP", .by_time = true }, "The same as Samples", .value = get_period },
	{ { "PHASE", .by_time = true }, "The phase that 'phases' shows, from 1",
	  .value = get_phase, .prepare = mx_phases_find },
	{ { "GCEVENT_MAP", .by_time = true },
	  "The number of the process's GC pause, from 1, or 0 outside them",
	  .value = get_gc_pause },
	{ { "THRID", .by_thread = true, .is_thread = true },
	  "The thread's number in its experiment, from 1", .value = get_thread },
	{ { "LWPID", .by_thread = true, .is_thread = true }, "The same as THRID",
	  .value = get_thread },
	{ { "JTHREAD", .by_thread = true, .is_thread = true }, "The same as THRID",
	  .value = get_thread },
	{ { "EXPID", .by_thread = true }, "The experiment's number, from 1",
	  .value = get_experiment },
	{ { "EXPGRID", .by_thread = true }, "The number of the experiment's group, from 1",
	  .value = get_group },
	{ { "RANK", .by_thread = true }, "The rank in a parallel job, or -1", .value = get_rank },
	{ { "TID", .by_thread = true, .is_thread = true }, "The kernel's thread id",
	  .value = get_tid },
	{ { "PID", .by_thread = true }, "The kernel's process id", .value = get_pid },
	{ { .name = "CPUID" }, "The kernel's CPU number, or -1", .value = get_cpu },
	{ { .name = "TIER" },
	  "The JIT tier of the running Java code: 0 is the interpreter, -1 other code",
	  .value = get_tier },
	{ { .name = "GIL" }, "1 if the thread held Python's global interpreter lock, else 0",
	  .value = get_gil },
	{ { .name = "CRITICAL" }, "1 if the thread was on the critical path, else 0",
	  .value = get_critical, .prepare = mx_paths_prepare },
	{ { "LEAF", .kind = MX_TOKEN_LEAF }, "The running function", .mode = MX_VIEW_CURRENT },
	{ { "COMPILING", .kind = MX_TOKEN_LEAF }, "The method that a JIT compiler is working on",
	  .is_compiled = true },
	{ { "STACK", .kind = MX_TOKEN_STACK }, "The stack in the current view mode",
	  .mode = MX_VIEW_CURRENT },
	{ { "USTACK", .kind = MX_TOKEN_STACK }, "The stack in user mode", .mode = MX_VIEW_USER },
	{ { "XSTACK", .kind = MX_TOKEN_STACK }, "The stack in expert mode",
	  .mode = MX_VIEW_EXPERT },
	{ { "MSTACK", .kind = MX_TOKEN_STACK }, "The stack in machine mode",
	  .mode = MX_VIEW_MACHINE },
	{ { "LABEL", .kind = MX_TOKEN_LABEL },
	  .help = "The lock, file or other object that the sample is about" },
	{ { "FNAME", .kind = MX_TOKEN_FUNCTIONS },
	  .help = "FNAME(\"REGEX\"): the functions whose whole name matches" },
	{ { "TNAME", .kind = MX_TOKEN_THREADS },
	  "TNAME(\"REGEX\"): the threads whose whole name matches",
	  .thread_text = offsetof(MxThread, name) },
	{ { "JGROUP", .kind = MX_TOKEN_THREADS },
	  "JGROUP(\"REGEX\"): the Java threads whose group matches",
	  .thread_text = offsetof(MxThread, group) },
	{ { "JPARENT", .kind = MX_TOKEN_THREADS },
	  "JPARENT(\"REGEX\"): the Java threads whose group's parent matches",
	  .thread_text = offsetof(MxThread, parent_group) },
	{ { "LNAME", .kind = MX_TOKEN_LABELS },
	  .help = "LNAME(\"REGEX\"): the labels whose whole text matches" },
	{ { "True", .kind = MX_TOKEN_CONSTANT, .constant = 1 }, .help = "1" },
	{ { "False", .kind = MX_TOKEN_CONSTANT, .constant = 0 }, .help = "0" },
	{ .help = NULL },
};
/* clang-format on */

const MxToken *mx_token_find(const char *name)
{
	for (const MxSampleToken *each = mx_tokens; each->token.name; each++)
		if (!g_ascii_strcasecmp(each->token.name, name))
			return &each->token;
	return NULL;
}
