/*
 * Turns the listings of `source` and `disasm` into JSON for page/views/listing.js. A row has no
 * weights but the sets of stacks that give them, so a listing holds for every selection.
 */
#pragma once

#include "display/web/request.h"

typedef struct MxListingBuilder MxListingBuilder;

/** Measures lines, or else instructions, in the view of @request. That and @store outlive it. */
MxListingBuilder *mx_listing_builder_new(const MxRequest *request, bool of_instructions,
					 MxListingStore *store, GError **error);

/** The listing of @function, or {"error": TEXT}. Its rows are added to the store. */
json_t *mx_listing_build(MxListingBuilder *self, uint32_t function);

/** Gives the warnings about all its listings, which take a look at every sampled line. */
void mx_listing_builder_finish(const MxListingBuilder *builder);

/** How many rows it has made so far, with those that it left out. */
size_t mx_listing_builder_effort(const MxListingBuilder *builder);

/** Adds to the set @paths, which frees them, those of the sources in the latest listing. */
void mx_listing_builder_add_sources(const MxListingBuilder *builder, GHashTable *paths);

void mx_listing_builder_free(MxListingBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxListingBuilder, mx_listing_builder_free)
