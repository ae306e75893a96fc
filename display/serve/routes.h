/* Gives each admitted request to the part that answers it. docs/reference/serve.md lists them. */
#pragma once

#include "display/serve/access.h"
#include "display/serve/api.h"
#include "display/serve/list.h"
#include "display/serve/upload.h"

typedef struct {
	const MxServeOptions *options;
	MxAccess access;
	MxExperimentList list;
	MxWorker *list_worker;
	MxApiWorkers *api_workers;
	MxUploads uploads;
} MxRoutes;

/** @options must outlive @routes. */
bool mx_routes_init(MxRoutes *routes, const MxServeOptions *options, GError **error);

/** The MxHttpHandler whose context is an MxRoutes. */
void mx_route(MxHttpRequest *request, const char *method, void *context);

/** Replies to all that wait for a worker. Call it before the server is freed. */
void mx_routes_clear(MxRoutes *routes);
