/* The commands that say which lines and instructions are marked as hot. */
#include "display/commands/command.h"
#include "display/table/code/annotated.h"

static bool read_percent(MxCall *call, unsigned *percent, GError **error)
{
	const char *text = call->arguments[0];
	g_autofree char *digits = g_strndup(text, strlen(text) - g_str_has_suffix(text, "%"));
	guint64 number;

	if (!g_ascii_string_to_unsigned(digits, 10, 0, 100, &number, NULL))
		return mx_call_fail(call, text, error,
				    "'%s' is not a whole percentage from 0 to 100", text);
	*percent = number;
	return true;
}

static bool set_sthresh(MxCall *call, GError **error)
{
	return read_percent(call, &mx_thresholds(call->analysis)->source, error);
}

static bool set_dthresh(MxCall *call, GError **error)
{
	return read_percent(call, &mx_thresholds(call->analysis)->disasm, error);
}

const MxCommand mx_command_sthresh = {
	.name = "sthresh",
	.usage = "PERCENT",
	.help = "Mark the source lines that have this much of the hottest one's value",
	.flags = MX_COMMAND_SETTING,
	.run = set_sthresh,
};

const MxCommand mx_command_dthresh = {
	.name = "dthresh",
	.usage = "PERCENT",
	.help = "Mark the instructions that have this much of the hottest one's value",
	.flags = MX_COMMAND_SETTING,
	.run = set_dthresh,
};
