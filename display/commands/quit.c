#include "display/commands/command.h"

static bool quit(MxCall *call, G_GNUC_UNUSED GError **error)
{
	call->frontend->quitting = true;
	return true;
}

const MxCommand mx_command_quit = {
	.name = "quit",
	.alias = "exit",
	.help = "Stop reading commands",
	.flags = MX_COMMAND_STANDALONE,
	.run = quit,
};
