/* The commands that describe mx itself. */
#include "display/commands/command.h"

static MxTable *report_help(MxCall *call, GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "name" },
		{ .key = "usage", .heading = "Command" },
		{ .key = "help", .heading = "Purpose" },
		{ .key = "group" },
		{ .key = "setting", .type = MX_COLUMN_FLAG },
	};
	/* Those who read the delimited forms count on three fields. */
	bool has_traits = call->frontend->render == mx_render_json;
	const char *name = call->arguments[0];
	const MxCommand *only = name ? mx_command_find(mx_commands, name, error) : NULL;
	const char *section = NULL;

	if (name && !only)
		return NULL;

	MxTable *table = mx_table_new(MX_LAYOUT_LIST);

	if (!name)
		mx_table_set_title(
			table, "Usage: mx display [text] [-COMMAND ARGUMENTS]... EXPERIMENT...");
	mx_table_add_columns(table, columns, has_traits ? G_N_ELEMENTS(columns) : 3);
	for (const MxCommand *const *at = mx_commands; *at; at++) {
		const MxCommand *command = *at;

		section = command->section ?: section;
		if (only && command != only)
			continue;
		mx_table_add_row(table, NULL);
		mx_table_add_text(table, command->name);
		mx_table_add_printf(table, "%s%s%s%s%s", command->name, command->alias ? ", " : "",
				    command->alias ?: "", command->usage ? " " : "",
				    command->usage ?: "");
		mx_table_add_text(table, command->help);
		if (has_traits) {
			mx_table_add_text(table, section);
			mx_table_add_number(table, !!(command->flags & MX_COMMAND_SETTING));
		}
	}
	return table;
}

const MxCommand mx_command_help = {
	.name = "help",
	.alias = "h",
	.usage = "[COMMAND]",
	.help = "List the commands, or show one",
	.flags = MX_COMMAND_STANDALONE,
	.completion = MX_COMPLETE_COMMAND,
	.report = report_help,
};

static MxTable *report_version(G_GNUC_UNUSED MxCall *call, G_GNUC_UNUSED GError **error)
{
	MxTable *table = mx_table_new(MX_LAYOUT_RECORDS);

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
