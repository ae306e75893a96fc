#include "display/filter/token.h"
#include "display/shell/command.h"

static MxTable *report_describe(MxCall *call, G_GNUC_UNUSED GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "name", .heading = "Token" },
		{ .key = "meaning", .heading = "Meaning" },
	};
	MxTable *table = mx_table_new(call->command->name, MX_LAYOUT_LIST);

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (const MxToken *token = mx_tokens; token->name; token++) {
		mx_table_add_row(table, NULL);
		mx_table_add_text(table, token->name);
		mx_table_add_text(table, token->help);
	}
	return table;
}

const MxCommand mx_command_describe = {
	.name = "describe",
	.help = "List the tokens that filters can use",
	.flags = MX_COMMAND_STANDALONE,
	.report = report_describe,
};
