#include "display/commands/command.h"

static bool run_script(MxCall *call, GError **error)
{
	return call->frontend->run_script(call->frontend, call->arguments[0], error);
}

const MxCommand mx_command_script = {
	.section = "Scripts and help",
	.name = "script",
	.usage = "FILE",
	.help = "Run the commands in a file",
	.flags = MX_COMMAND_REST | MX_COMMAND_REPEATABLE | MX_COMMAND_STANDALONE | MX_COMMAND_OPENS,
	.completion = MX_COMPLETE_FILE,
	.run = run_script,
};
