/* Make writes commands.def from the files that local.mk lists. */
#include "display/commands/command.h"

#define COMMAND(name) extern const MxCommand mx_command_##name;
#include "display/commands/commands.def"
#undef COMMAND

const MxCommand *const mx_commands[] = {
#define COMMAND(name) &mx_command_##name,
#include "display/commands/commands.def"
	NULL,
};
