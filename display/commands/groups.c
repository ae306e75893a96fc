/* The reports that group samples by one key. */
#include "display/table/groups.h"
#include "display/analysis/group/keys.h"
#include "display/commands/command.h"

static MxTable *report_groups(MxCall *call, GError **error)
{
	g_autoptr(MxGrouping) grouping =
		mx_grouping_new(call->analysis, call->command->data, error);

	return grouping ? mx_table_of_groups(grouping, error) : NULL;
}

const MxCommand mx_command_threads = {
	.name = "threads",
	.help = "Show the metrics of each thread",
	.data = &mx_group_by_thread,
	.report = report_groups,
};

const MxCommand mx_command_cpus = {
	.name = "cpus",
	.help = "Show the metrics of each CPU",
	.data = &mx_group_by_cpu,
	.report = report_groups,
};

const MxCommand mx_command_seconds = {
	.name = "seconds",
	.help = "Show the metrics of each second of the run",
	.data = &mx_group_by_second,
	.report = report_groups,
};

const MxCommand mx_command_samples = {
	.name = "samples",
	.help = "Show the metrics of each period between resource samples or marks",
	.data = &mx_group_by_period,
	.report = report_groups,
};

const MxCommand mx_command_processes = {
	.name = "processes",
	.help = "Show the metrics of each process",
	.data = &mx_group_by_process,
	.report = report_groups,
};

static bool has_counterparts(const MxCall *call)
{
	return mx_key_has_counterparts(call->command->data, call->analysis);
}

const MxCommand mx_command_experiment_ids = {
	.name = "experiment_ids",
	.help = "Show the metrics of each experiment",
	.flags = MX_COMMAND_PER_SIDE,
	.shows_all_sides = has_counterparts,
	.data = &mx_group_by_experiment,
	.report = report_groups,
};
