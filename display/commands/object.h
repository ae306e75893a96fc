/* The reports of `mx display src`, on the one load object of a profile without samples. */
#pragma once

#include "display/commands/command.h"

/* They take the arguments of the commands that they stand for. */
extern const MxCommand mx_src_functions, mx_src_source, mx_src_disasm;
