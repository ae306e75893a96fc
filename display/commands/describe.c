/* Lists what filters and `group` can name. */
#include "display/analysis/group/keys.h"
#include "display/analysis/select/tokens.h"
#include "display/commands/command.h"
#include "display/table/groups.h"

static const struct {
	const char *name, *meaning;
} operators[] = {
	{ "A IN B", "Every member of A is in B. A list is written (X, Y, Z)" },
	{ "A SOME IN B", "A and B have a member in common" },
	{ "A ORDERED IN B", "A is a contiguous run of B, in a stack with the caller first" },
	{ "NOT AND OR", "The same as ! && ||" },
	{ "+ - * / % << >> ~ & ^ |", "Arithmetic on 64-bit integers, with C's precedence" },
	{ "== != < <= > >= ? :", "As in C. A time can have a unit: TSTAMP < 1.5s" },
};

static void add_columns(MxTable *table, const char *what)
{
	MxColumn columns[] = { { .key = "name", .heading = what },
			       { .key = "meaning", .heading = "Meaning" } };

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
}

static void add_row(MxTable *table, const char *name, const char *meaning)
{
	mx_table_add_row(table, NULL);
	mx_table_add_text(table, name);
	mx_table_add_text(table, meaning);
}

static void list_experiments(MxTable *table, const GPtrArray *experiments)
{
	static const MxColumn columns[] = {
		{ .key = "expid", .heading = "EXPID", .type = MX_COLUMN_INTEGER },
		{ .key = "expgrid", .heading = "EXPGRID", .type = MX_COLUMN_INTEGER },
		{ .key = "last_thrid", .heading = "Last THRID", .type = MX_COLUMN_INTEGER },
		{ .key = "last_sample", .heading = "Last of Samples", .type = MX_COLUMN_INTEGER },
		{ .key = "last_tstamp", .heading = "Last TSTAMP", .type = MX_COLUMN_INTEGER },
		{ .key = "name", .heading = "Experiment" },
	};

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < experiments->len; i++) {
		const MxExperiment *experiment = experiments->pdata[i];

		mx_table_add_row(table, NULL);
		mx_table_add_number(table, experiment->number);
		mx_table_add_number(table, experiment->group);
		mx_table_add_number(table, experiment->thread_count);
		mx_table_add_number(table, mx_experiment_period(experiment, INT64_MAX));
		mx_table_add_number(table, experiment->duration);
		mx_table_add_text(table, experiment->path);
	}
}

static MxTable *report_describe(MxCall *call, G_GNUC_UNUSED GError **error)
{
	MxTable *table = mx_table_new(MX_LAYOUT_LIST);
	MxTable *forms = mx_table_add_section(table, "operators", MX_LAYOUT_LIST);
	MxTable *keys = mx_table_add_section(table, "keys", MX_LAYOUT_LIST);

	add_columns(table, "Token");
	for (const MxSampleToken *each = mx_tokens; each->token.name; each++)
		add_row(table, each->token.name, each->help);
	add_columns(forms, "Operators");
	for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
		add_row(forms, operators[i].name, operators[i].meaning);
	add_columns(keys, "Key of group");
	for (const MxGroupKey *const *key = mx_group_keys; *key; key++)
		add_row(keys, (*key)->name, (*key)->help);
	if (call->analysis) {
		mx_table_list_indexes(mx_table_add_section(table, "indexes", MX_LAYOUT_LIST),
				      call->analysis);
		list_experiments(mx_table_add_section(table, "experiments", MX_LAYOUT_LIST),
				 call->analysis->profile->experiments);
	}
	return table;
}

const MxCommand mx_command_describe = {
	.name = "describe",
	.help = "List the tokens and operators of filters, the keys of 'group' and index objects",
	.flags = MX_COMMAND_STANDALONE,
	.report = report_describe,
};
