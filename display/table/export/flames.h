/* Where the frames of a flame graph go. */
#pragma once

#include "display/query/analysis.h"
#include "display/query/tally.h"

/** Browsers get slow with more. */
#define MX_MAX_FLAMES 25000

typedef struct {
	uint32_t node; /* in the tally */
	uint32_t parent;
	uint32_t depth;
	const char *name; /* printable */
	int64_t start, width;
} MxFlame;

typedef struct {
	GArray *flames; /* MxFlame, in preorder with callees by name; the first is the total */
	size_t omitted; /* the narrowest, beyond MX_MAX_FLAMES */
	GStringChunk *names;
} MxFlames;

/** A stack is as wide as the larger of its weights for the events @before and @after. */
MxFlames *mx_flames_new(const MxAnalysis *analysis, const MxTally *stacks, unsigned before,
			unsigned after);

void mx_flames_free(MxFlames *flames);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxFlames, mx_flames_free)
