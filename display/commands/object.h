/* Reports on the one load object of a profile without samples. */
#pragma once

#include "display/commands/command.h"

/** What takes the place of @command there, with the same arguments; or NULL. */
const MxCommand *mx_object_command(const MxCommand *command);
