/* The commands that say what others get to see. */
#include "display/commands/command.h"
#include "display/table/export/arguments.h"

static bool share(MxCall *call, G_GNUC_UNUSED GError **error)
{
	return call->frontend->shares = true;
}

const MxCommand mx_command_share = {
	.name = "share",
	.help = "Let others read the files that are written, as the umask allows",
	.flags = MX_COMMAND_STANDALONE | MX_COMMAND_FROM_START,
	.in_src = &mx_command_share,
	.run = share,
};

static bool keep_arguments(MxCall *call, G_GNUC_UNUSED GError **error)
{
	return *mx_keeps_arguments(call->analysis) = true;
}

const MxCommand mx_command_arguments = {
	.name = "arguments",
	.help = "Put the program's arguments in pages and exports",
	.flags = MX_COMMAND_SETTING | MX_COMMAND_FROM_START,
	.run = keep_arguments,
};
