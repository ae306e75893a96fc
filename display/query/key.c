#include "display/query/key.h"

#include <inttypes.h>

#include "common/base/units.h"

/* Process and thread numbers repeat from one experiment to the next. */
static GString *start_label(const MxProfile *profile, const MxProcess *process)
{
	GString *label = g_string_new(NULL);

	if (profile->experiments->len > 1)
		g_string_printf(label, "Experiment %u, ", process->experiment->number);
	return label;
}

static uint32_t thread_value(const MxThread *thread, G_GNUC_UNUSED const MxSample *sample)
{
	return thread->index;
}

char *mx_thread_label(const MxThread *thread, const char *name)
{
	GString *label = g_string_new(NULL);

	g_string_printf(label, "Process %u, Thread %u", thread->process->number, thread->number);
	if (*name)
		g_string_append_printf(label, " (%s)", name);
	return g_string_free(label, FALSE);
}

char *mx_thread_full_label(const MxProfile *profile, const MxThread *thread, const char *name)
{
	g_autofree char *own = mx_thread_label(thread, name);

	return g_string_free(g_string_append(start_label(profile, thread->process), own), FALSE);
}

static char *thread_label(const MxProfile *profile, uint32_t value)
{
	const MxThread *thread = profile->threads->pdata[value];

	return mx_thread_full_label(profile, thread, thread->name);
}

const MxKey mx_key_thread = { "thread", true, thread_value, thread_label };

static uint32_t process_value(const MxThread *thread, G_GNUC_UNUSED const MxSample *sample)
{
	return thread->process->index;
}

static char *process_label(const MxProfile *profile, uint32_t value)
{
	const MxProcess *process = profile->processes->pdata[value];
	GString *label = start_label(profile, process);

	g_string_append_printf(label, "%s, Process %u, PID %" PRId64, process->info.name,
			       process->number, process->info.pid);
	return g_string_free(label, FALSE);
}

const MxKey mx_key_process = { "process", true, process_value, process_label };

static uint32_t experiment_value(const MxThread *thread, G_GNUC_UNUSED const MxSample *sample)
{
	return thread->process->experiment->number - 1;
}

static char *experiment_label(const MxProfile *profile, uint32_t value)
{
	const MxExperiment *experiment = profile->experiments->pdata[value];

	return g_strdup_printf("Experiment %u, %s", experiment->number, experiment->path);
}

const MxKey mx_key_experiment = { "experiment", true, experiment_value, experiment_label };

static uint32_t cpu_value(G_GNUC_UNUSED const MxThread *thread, const MxSample *sample)
{
	return sample->cpu + 1;
}

static char *cpu_label(G_GNUC_UNUSED const MxProfile *profile, uint32_t value)
{
	return value ? g_strdup_printf("CPU %u", value - 1) : g_strdup("<Unknown>");
}

const MxKey mx_key_cpu = { "cpu", false, cpu_value, cpu_label };

static uint32_t second_value(G_GNUC_UNUSED const MxThread *thread, const MxSample *sample)
{
	return sample->time / MX_SECOND;
}

static char *second_label(G_GNUC_UNUSED const MxProfile *profile, uint32_t value)
{
	return g_strdup_printf("Second of execution %u", value);
}

const MxKey mx_key_second = { "second", false, second_value, second_label };

static uint32_t period_value(const MxThread *thread, const MxSample *sample)
{
	return mx_experiment_period(thread->process->experiment, sample->time);
}

static char *period_label(G_GNUC_UNUSED const MxProfile *profile, uint32_t value)
{
	return g_strdup_printf("Sample %u", value);
}

const MxKey mx_key_period = { "sample", false, period_value, period_label };
