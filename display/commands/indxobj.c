#include "display/analysis/group/indexes.h"
#include "display/analysis/group/keys.h"
#include "display/commands/command.h"
#include "display/table/groups.h"

static MxTable *report_indxobj(MxCall *call, GError **error)
{
	const GArray *indexes = mx_indexes(call->analysis);
	const MxDefinition *index = mx_definition_find(indexes, call->arguments[0]);
	g_autoptr(MxGrouping) grouping =
		index ? mx_index_grouping(call->analysis, index, error) : NULL;

	if (!index) {
		MxSuggestions suggestions = { .word = call->arguments[0] };

		mx_fail(error, MX_ERROR_USAGE,
			"unknown index object '%.80s'; 'indxobj_list' lists them",
			call->arguments[0]);
		mx_indexes_offer(call->analysis, &suggestions);
		mx_suggestions_append(&suggestions, error);
	}
	return grouping ? mx_table_of_groups(grouping, error) : NULL;
}

static bool has_counterparts(const MxCall *call)
{
	return mx_key_has_counterparts(mx_index_key(call->arguments[0]), call->analysis);
}

const MxCommand mx_command_indxobj = {
	.name = "indxobj",
	.usage = "NAME",
	.help = "Show the metrics of each value of an index object",
	.flags = MX_COMMAND_PER_SIDE,
	.shows_all_sides = has_counterparts,
	.report = report_indxobj,
};
