/*
 * Turns the listings of `source` and `disasm` into JSON for page/views/listing.js. A row has no
 * weights but the sets of stacks that give them, so a listing holds for every selection.
 */
#pragma once

#include "display/web/pool.h"
#include "display/web/provider.h"

/** What listings share. Those of one file, and of one function in several views, overlap much. */
typedef struct {
	MxPool rows;
	MxPool sets;
} MxListingStore;

typedef struct MxLister MxLister;

/** Measures lines, or else instructions, in the view of @request. That and @store outlive it. */
MxLister *mx_lister_new(const MxRequest *request, bool of_instructions, MxListingStore *store,
			GError **error);

/** The listing of @function, or {"error": TEXT}. Its rows are added to the store. */
json_t *mx_lister_list(MxLister *self, uint32_t function);

/** Gives the warnings about all its listings, which take a look at every sampled line. */
void mx_lister_finish(const MxLister *lister);

/** How many rows it has made so far, with those that it left out. */
size_t mx_lister_effort(const MxLister *lister);

/** Adds to the set @paths, which frees them, those of the sources in the latest listing. */
void mx_lister_add_sources(const MxLister *lister, GHashTable *paths);

void mx_lister_free(MxLister *lister);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxLister, mx_lister_free)
