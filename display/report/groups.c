/* The reports that group samples by one key. */
#include "display/report/listing.h"

typedef struct {
	const MxKey *key;
	/* Numbers that let a program identify a row without parsing its name. They end in NULL. */
	const char *fields[5];
	void (*identify)(const MxProfile *profile, uint32_t value, int64_t *fields);
} Grouping;

static MxTable *report_groups(MxCall *call, GError **error)
{
	const Grouping *grouping = call->command->data;
	const MxProfile *profile = call->analysis->profile;
	g_autoptr(MxTally) tally = mx_query_group(call->analysis, &grouping->key, 1, error);

	if (!tally)
		return NULL;

	MxListing listing =
		mx_listing_start(call, MX_LISTING_GROUPS, "Objects sorted by metric", tally);
	g_autoptr(GArray) entries = mx_listing_sorted_children(&listing, tally, 0);
	MxEntry total = mx_entry_of_node(tally, 0);

	g_array_prepend_val(entries, total);
	for (const char *const *field = grouping->fields; *field; field++)
		mx_table_add_columns(listing.table,
				     &(MxColumn){ .key = *field, .type = MX_COLUMN_INTEGER }, 1);
	for (guint i = 0; i < entries->len && mx_listing_has_room(&listing); i++) {
		const MxEntry *entry = &g_array_index(entries, MxEntry, i);
		g_autofree char *label = i ? grouping->key->label(profile, entry->item) : NULL;
		int64_t values[G_N_ELEMENTS(grouping->fields)];

		mx_listing_add(&listing, entry, label ?: "<Total>", NULL);
		if (i)
			grouping->identify(profile, entry->item, values);
		for (size_t j = 0; grouping->fields[j]; j++)
			mx_table_add_number(listing.table, i ? values[j] : MX_NO_NUMBER);
	}
	return mx_listing_finish(&listing);
}

static void identify_process(const MxProfile *profile, uint32_t value, int64_t *fields)
{
	const MxProcess *process = profile->processes->pdata[value];

	fields[0] = process->experiment->number;
	fields[1] = process->info.pid;
}

static void identify_thread(const MxProfile *profile, uint32_t value, int64_t *fields)
{
	const MxThread *thread = profile->threads->pdata[value];

	identify_process(profile, thread->process->index, fields);
	fields[2] = thread->number;
	fields[3] = thread->tid;
}

static void identify_experiment(G_GNUC_UNUSED const MxProfile *profile, uint32_t value,
				int64_t *fields)
{
	fields[0] = (int64_t)value + 1;
}

static void identify_cpu(G_GNUC_UNUSED const MxProfile *profile, uint32_t value, int64_t *fields)
{
	fields[0] = (int64_t)value - 1;
}

static void identify_by_value(G_GNUC_UNUSED const MxProfile *profile, uint32_t value,
			      int64_t *fields)
{
	fields[0] = value;
}

const MxCommand mx_command_threads = {
	.name = "threads",
	.help = "Show the metrics of each thread",
	.data = &(const Grouping){ &mx_key_thread,
				   { "expid", "pid", "thrid", "tid" },
				   identify_thread },
	.report = report_groups,
};

const MxCommand mx_command_cpus = {
	.name = "cpus",
	.help = "Show the metrics of each CPU",
	.data = &(const Grouping){ &mx_key_cpu, { "cpuid" }, identify_cpu },
	.report = report_groups,
};

const MxCommand mx_command_seconds = {
	.name = "seconds",
	.help = "Show the metrics of each second of the run",
	.data = &(const Grouping){ &mx_key_second, { "second" }, identify_by_value },
	.report = report_groups,
};

const MxCommand mx_command_samples = {
	.name = "samples",
	.help = "Show the metrics of each period between resource samples or marks",
	.data = &(const Grouping){ &mx_key_period, { "sample" }, identify_by_value },
	.report = report_groups,
};

const MxCommand mx_command_processes = {
	.name = "processes",
	.help = "Show the metrics of each process",
	.data = &(const Grouping){ &mx_key_process, { "expid", "pid" }, identify_process },
	.report = report_groups,
};

const MxCommand mx_command_experiment_ids = {
	.name = "experiment_ids",
	.help = "Show the metrics of each experiment",
	.data = &(const Grouping){ &mx_key_experiment, { "expid" }, identify_experiment },
	.report = report_groups,
};
