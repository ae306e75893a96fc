/* perf-PID.map: lines of `START SIZE NAME`, with the numbers in hexadecimal. */
#pragma once

#include "collect/walk/jit/entry.h"

/** An MxJitParseFunc. */
void mx_perfmap_parse(MxJitParser *parser, MxCursor *bytes);
