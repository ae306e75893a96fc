/* What the JIT did at lines of Java, in words for a listing of the source. */
#pragma once

#include "display/query/place.h"

typedef struct {
	MxPlace place;
	char *text;
} MxComment;

/** An MxComment for each selected trap, and each hot call that was not inlined. By line. */
GArray *mx_jit_commentary(MxAnalysis *analysis, GError **error);
