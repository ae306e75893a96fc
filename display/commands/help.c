/* The commands that describe mx itself. */
#include "display/commands/command.h"

static MxTable *report_help(MxCall *call, GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "name" },
		{ .key = "usage", .heading = "Command" },
		{ .key = "help", .heading = "Purpose" },
	};
	const char *topic = call->arguments[0];
	const MxCommand *only[] = { topic ? mx_command_find(mx_commands, topic, error) : NULL,
				    NULL };

	if (topic && !only[0])
		return NULL;

	MxTable *table = mx_table_new("help", MX_LAYOUT_LIST);

	if (!topic)
		mx_table_set_title(
			table, "Usage: mx display [text] [-COMMAND ARGUMENTS]... EXPERIMENT...");
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (const MxCommand *const *at = topic ? only : mx_commands; *at; at++) {
		const MxCommand *command = *at;

		mx_table_add_row(table, NULL);
		mx_table_add_text(table, command->name);
		mx_table_add_printf(table, "%s%s%s%s%s", command->name, command->alias ? ", " : "",
				    command->alias ?: "", command->usage ? " " : "",
				    command->usage ?: "");
		mx_table_add_text(table, command->help);
	}
	return table;
}

const MxCommand mx_command_help = {
	.name = "help",
	.alias = "h",
	.usage = "[COMMAND]",
	.help = "List the commands, or show one",
	.optional = 1,
	.flags = MX_COMMAND_STANDALONE,
	.completion = MX_COMPLETE_COMMAND,
	.report = report_help,
};

static MxTable *report_version(G_GNUC_UNUSED MxCall *call, G_GNUC_UNUSED GError **error)
{
	MxTable *table = mx_table_new("version", MX_LAYOUT_RECORDS);

	mx_table_add_columns(table, &(MxColumn){ .key = "version", .heading = "" }, 1);
	mx_table_add_row(table, NULL);
	mx_table_add_text(table, PACKAGE_STRING);
	return table;
}

const MxCommand mx_command_version = {
	.name = "version",
	.help = "Show the version of mx",
	.flags = MX_COMMAND_STANDALONE,
	.report = report_version,
};
