#include "display/shell/command.h"

#define COMMAND(name) extern const MxCommand mx_command_##name;
#include "display/shell/commands.def"
#undef COMMAND

const MxCommand *const mx_commands[] = {
#define COMMAND(name) &mx_command_##name,
#include "display/shell/commands.def"
	NULL,
};
