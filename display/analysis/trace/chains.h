/* Measures samples by their whole stack, with the line of each call. */
#pragma once

#include "display/analysis/trace/events.h"

/** A class for @sample, from 1; or 0 to leave it out. */
typedef uint32_t (*MxChainClassifier)(const MxThread *thread, const MxSample *sample,
				      void *context);

typedef struct {
	bool trims_libc; /* set by the caller: stacks end before their last calls in the C library
			  */
	MxAnalysis *analysis;
	/** The root's children are the classes, and below each are its stacks. */
	MxTally *tally;
	bool has_lines; /* its items are places; across builds they can only be functions */
} MxChains;

/** Fills the rest of @chains, under the current view mode. */
bool mx_chains_query(MxChains *chains, MxAnalysis *analysis, MxChainClassifier classify,
		     void *context, GError **error);

/** Appends to @entries an MxEntry for each stack below @node that has weight for @events. */
void mx_chains_list(const MxChains *chains, uint32_t node, MxEventSet events, GArray *entries);

/** The names of the frames of the stack @node, innermost first. */
GPtrArray *mx_chains_frames(const MxChains *chains, uint32_t node);

/** Whether it is the C library, or the one that mx preloads in front of it. */
bool mx_object_is_libc(const MxCatalog *catalog, uint32_t object);

void mx_chains_clear(MxChains *chains);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxChains, mx_chains_clear)
