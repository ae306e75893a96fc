/* Names instructions, and what is inlined at them. */
#pragma once

#include "display/analysis/code/pc.h"

/** Appends to @text what is inlined at the first of @places, as in " <-- get list.h:3". */
void mx_append_inlining(GString *text, MxAnalysis *analysis, const GArray *places);

/** Such as `spin + 0x0000001C, line 12 in "split.c"`. Free with g_free(). */
char *mx_pc_name(MxAnalysis *analysis, const MxPc *pc);
