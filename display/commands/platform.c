/* The `platform` command. */
#include "common/base/units.h"
#include "display/commands/command.h"
#include "display/query/sides.h"
#include "display/table/platform/report.h"

typedef struct {
	MxTable *(*make)(const MxPlatformReport *report, GError **error);
	MxCurveChoice choice;
	bool has_side_columns;
} PlatformPart;

static const char *const names[] = { "topology",  "resources", "cpu",    "memory",
				     "disks",     "network",   "cgroup", "hardware",
				     "intervals", "stretches", "series", NULL };

#define DETAIL(resource)                                                                           \
	{                                                                                          \
		mx_platform_resources, { resource, .with_devices = true }, true                    \
	}

/* In the order of the names. */
static const PlatformPart parts[] = {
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
	for (const MxCommand *const *each = mx_commands; *each; each++)
		if (!((*each)->flags & MX_COMMAND_OF_TIME) &&
		    mx_analysis_selected(analysis, (*each)->name))
			mx_analysis_warn(
				analysis,
				"platform data is of the whole machine: '%s' can choose its "
				"times and experiments, but no threads, stacks or CPUs",
				(*each)->name);
}

static bool read_series(MxCall *call, MxPlatformReport *report, GError **error)
{
	const char *step = call->arguments[2];

	report->names = call->arguments[1];
	report->fault = &call->fault;
	if (report->names && !step && g_ascii_isdigit(*report->names))
		step = g_steal_pointer(&report->names);
	return !step || (mx_parse_quantity(step, mx_time_units, &report->step) && report->step) ||
	       mx_call_fail(call, step, error, "expected a duration such as 10s");
}

static MxTable *make(MxCall *call, const PlatformPart *part, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	MxPlatformReport report = { analysis,
				    .for_people = mx_frontend_is_for_people(call->frontend),
				    part->choice };

	warn_of_selections(analysis);
	if (mx_side_count(analysis) > 1)
		return mx_platform_compare(&report, error);

	g_autoptr(GArray) machines = report.machines =
		mx_machines_select(analysis, analysis->selection, error);

	return machines && read_series(call, &report, error) ? part->make(&report, error) : NULL;
}

static const PlatformPart *find_part(const MxCall *call, GError **error)
{
	int index = call->arguments[0] ? mx_choice_find(names, call->arguments[0], error)
				       : (int)G_N_ELEMENTS(parts) - 1;

	return index < 0 ? NULL : &parts[index];
}

static bool has_side_columns(const MxCall *call)
{
	const PlatformPart *part = find_part(call, NULL);

	return part && part->has_side_columns;
}

static MxTable *report_platform(MxCall *call, GError **error)
{
	const PlatformPart *part = find_part(call, error);

	if (!part)
		return NULL;
	if (call->arguments[1] && part->make != mx_platform_series) {
		mx_call_fail(call, call->arguments[1], error, "only 'series' takes more arguments");
		return NULL;
	}
	MxTable *table = make(call, part, error);

	call->frontend->saw_damage |= mx_usage_saw_damage(call->analysis);
	return table;
}

const MxCommand mx_command_platform = {
	.section = "The machine",
	.name = "platform",
	.usage = "[PART|series [NAMES] [STEP]]",
	.help = "Show how the machine's CPUs, memory, disks and network were used, and the limit",
	.choices = names,
	.flags = MX_COMMAND_PER_SIDE | MX_COMMAND_NO_SAMPLES,
	.shows_all_sides = has_side_columns,
	.report = report_platform,
};
