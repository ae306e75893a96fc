/* Gives each admitted request to the part that answers it. docs/reference/serve.md lists them. */
#pragma once

#include "display/serve/access.h"
#include "display/serve/listing.h"
#include "display/serve/opened.h"
#include "display/serve/upload.h"

typedef struct {
	const MxServeOptions *options;
	MxAccess access;
	MxListing listing;
	MxWorker *lister;
	MxOpened *opened;
	MxUploads uploads;
} MxRoutes;

/** Has @http answer by them. @options must outlive @routes. */
bool mx_routes_init(MxRoutes *routes, struct event_base *base, struct evhttp *http,
		    const MxServeOptions *options, GError **error);

/** Ends all work under way. Call it before the server is freed. */
void mx_routes_clear(MxRoutes *routes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxRoutes, mx_routes_clear)
