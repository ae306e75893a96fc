/* The reports that group samples by one aspect. */
#include "display/analysis/group/aspects.h"
#include "display/analysis/group/indexes.h"
#include "display/commands/gil.h"
#include "display/commands/switches.h"
#include "display/query/scan.h"

static MxTable *report_level(const MxCall *call, MxLevel *level, GError **error)
{
	g_autoptr(MxTally) tally = mx_levels_query(&level, 1, error);
	const MxProfile *profile = call->analysis->profile;
	bool of_threads = level->aspect == &mx_aspect_thread;
	g_autoptr(GArray) extras = mx_extras_new();

	if (!tally ||
	    (of_threads && mx_gil_applies(profile) && !mx_gil_query(level, extras, error)) ||
	    (of_threads && mx_scan_has_switches(level->analysis) &&
	     !mx_switches_query(level, extras, error)))
		return NULL;

	const char *const *fields = level->aspect->fields;
	MxListing listing =
		mx_listing_start(call, MX_LISTING_GROUPS, "Objects sorted by metric", tally);
	g_autoptr(GArray) entries = mx_listing_sorted_children(&listing, tally, 0);
	MxEntry total = mx_entry_of_node(tally, 0);

	g_array_prepend_val(entries, total);
	mx_extras_add_columns(&listing, extras);
	for (size_t i = 0; fields[i]; i++)
		mx_table_add_columns(listing.table,
				     &(MxColumn){ .key = fields[i], .type = MX_COLUMN_INTEGER }, 1);
	for (guint i = 0; i < entries->len && mx_listing_has_room(&listing); i++) {
		const MxEntry *entry = &g_array_index(entries, MxEntry, i);
		const MxGroup *group = i ? mx_level_group(level, entry->item) : NULL;

		mx_table_add_row(listing.table, NULL);
		mx_listing_add_cells(&listing, entry);
		mx_extras_add_cells(&listing, extras, group);
		mx_table_add_text(listing.table, group ? group->name : "<Total>");
		for (size_t j = 0; fields[j]; j++)
			mx_table_add_number(listing.table, group ? group->fields[j] : MX_NO_NUMBER);
	}
	return mx_listing_finish(&listing);
}

static MxTable *report_groups(MxCall *call, GError **error)
{
	g_autoptr(MxLevel) level = mx_level_new(call->analysis, call->command->data, error);

	return level ? report_level(call, level, error) : NULL;
}

const MxCommand mx_command_threads = {
	.name = "threads",
	.help = "Show the metrics of each thread",
	.data = &mx_aspect_thread,
	.report = report_groups,
};

const MxCommand mx_command_cpus = {
	.name = "cpus",
	.help = "Show the metrics of each CPU",
	.data = &mx_aspect_cpu,
	.report = report_groups,
};

const MxCommand mx_command_seconds = {
	.name = "seconds",
	.help = "Show the metrics of each second of the run",
	.data = &mx_aspect_second,
	.report = report_groups,
};

const MxCommand mx_command_samples = {
	.name = "samples",
	.help = "Show the metrics of each period between resource samples or marks",
	.data = &mx_aspect_period,
	.report = report_groups,
};

const MxCommand mx_command_processes = {
	.name = "processes",
	.help = "Show the metrics of each process",
	.data = &mx_aspect_process,
	.report = report_groups,
};

const MxCommand mx_command_experiment_ids = {
	.name = "experiment_ids",
	.help = "Show the metrics of each experiment",
	.data = &mx_aspect_experiment,
	.report = report_groups,
};

static MxTable *report_indxobj(MxCall *call, GError **error)
{
	const GArray *indexes = mx_indexes(call->analysis);
	const MxDefinition *index = mx_definition_find(indexes, call->arguments[0]);
	g_autoptr(MxLevel) level = index ? mx_index_level(call->analysis, index, error) : NULL;

	if (!index) {
		MxSuggestions suggestions = { .word = call->arguments[0] };

		mx_fail(error, MX_ERROR_USAGE,
			"unknown index object '%.80s'; 'indxobj_list' lists them",
			call->arguments[0]);
		mx_indexes_offer(call->analysis, &suggestions);
		mx_suggestions_append(&suggestions, error);
	}
	return level ? report_level(call, level, error) : NULL;
}

const MxCommand mx_command_indxobj = {
	.name = "indxobj",
	.usage = "NAME",
	.help = "Show the metrics of each value of an index object",
	.required = 1,
	.generation = 2,
	.report = report_indxobj,
};
