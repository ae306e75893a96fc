/* jit-PID.dump: the binary format that the Linux sources specify in jitdump-specification.txt. */
#pragma once

#include "collect/walk/jit/entry.h"

/** An MxJitParseFunc. It reports loads and moves, and passes over other records. */
void mx_jitdump_parse(MxJitParser *parser, MxCursor *bytes);
