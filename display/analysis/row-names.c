#include "display/analysis/row-names.h"

#include <inttypes.h>

/* Process and thread numbers repeat from one experiment to the next. */
static GString *start_name(const MxProfile *profile, const MxProcess *process)
{
	GString *text = g_string_new(NULL);

	if (profile && profile->experiments->len > 1)
		g_string_printf(text, "Experiment %u, ", process->experiment->number);
	return text;
}

char *mx_thread_row_name(const MxProfile *profile, const MxThread *thread, const char *name)
{
	GString *text = start_name(profile, thread->process);

	g_string_append_printf(text, "Process %u, Thread %u", thread->process->number,
			       thread->number);
	if (*name)
		g_string_append_printf(text, " (%s)", name);
	return g_string_free(text, FALSE);
}

char *mx_process_row_name(const MxProfile *profile, const MxProcess *process)
{
	GString *text = start_name(profile, process);

	g_string_append_printf(text, "%s, Process %u, PID %" PRId64, process->info.name,
			       process->number, process->info.pid);
	return g_string_free(text, FALSE);
}
