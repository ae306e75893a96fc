/* The `platform` command. */
#include "display/commands/platform-report.h"
#include "display/query/sides.h"
#include "display/shell/shell.h"

typedef struct {
	MxTable *(*make)(const MxPlatformReport *report, GError **error);
	MxCurveChoice choice;
	bool has_side_columns;
} Part;

static const char *const names[] = { "topology",  "resources", "cpu",    "memory",
				     "disks",     "network",   "cgroup", "hardware",
				     "intervals", "stretches", "series", NULL };

#define DETAIL(resource)                                                                           \
	{                                                                                          \
		mx_platform_resources, { resource, .with_devices = true }, true                    \
	}

/* In the order of the names. */
static const Part parts[] = {
	{ .make = mx_platform_topology },
	{ mx_platform_resources, .has_side_columns = true },
	DETAIL("cpu"),
	DETAIL("memory"),
	DETAIL("disk"),
	DETAIL("network"),
	DETAIL("cgroup"),
	DETAIL("hardware"),
	{ mx_platform_intervals, .choice = { .only_headlines = true } },
	{ mx_platform_stretches, .choice = { .only_digest = true } },
	{ .make = mx_platform_series },
	{ mx_platform_brief, { .only_headlines = true }, true },
};

G_STATIC_ASSERT(G_N_ELEMENTS(names) == G_N_ELEMENTS(parts));

static void warn_of_selections(MxAnalysis *analysis)
{
	static const char *const owners[] = { "filters", "stack_select", "thread_select",
					      "lwp_select", "cpu_select" };

	for (size_t i = 0; i < G_N_ELEMENTS(owners); i++)
		if (mx_analysis_selected(analysis, owners[i]))
			mx_analysis_warn(
				analysis,
				"platform data is of the whole machine: '%s' can choose its "
				"times and experiments, but no threads, stacks or CPUs",
				owners[i]);
}

static MxTable *make(MxCall *call, const Part *part, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	MxPlatformReport report = { call, analysis, NULL, mx_shell_is_for_people(call->shell),
				    part->choice };

	warn_of_selections(analysis);
	if (mx_side_count(analysis) > 1 && part->has_side_columns)
		return mx_platform_compare(&report, error);
	if (mx_side_count(analysis) > 1) {
		mx_analysis_take_sides_in_turn(analysis);
		return NULL;
	}
	g_autoptr(GArray) scenes = report.scenes =
		mx_scenes_find(analysis, analysis->selection, error);

	return scenes ? part->make(&report, error) : NULL;
}

static MxTable *report_platform(MxCall *call, GError **error)
{
	int index = call->arguments[0] ? mx_choice_find(names, call->arguments[0], error)
				       : (int)G_N_ELEMENTS(parts) - 1;

	if (index < 0)
		return NULL;
	if (call->arguments[1] && parts[index].make != mx_platform_series) {
		mx_call_fail(call, call->arguments[1], error, "only 'series' takes more arguments");
		return NULL;
	}
	MxTable *table = make(call, &parts[index], error);

	call->shell->saw_damage |= mx_usage_saw_damage(call->analysis);
	return table;
}

const MxCommand mx_command_platform = {
	.name = "platform",
	.usage = "[PART|series [NAMES] [STEP]]",
	.help = "Show how the machine's CPUs, memory, disks and network were used, and the limit",
	.optional = 3,
	.choices = names,
	.generation = 3,
	.report = report_platform,
};
