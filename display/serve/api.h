/* Answers the viewer about one experiment or two, which it does not trust, and follows changes. */
#pragma once

#include "display/serve/directory.h"
#include "display/serve/options.h"
#include "display/serve/worker.h"
#include "display/web/web.h"

#define MX_MAX_VIEWED 2
#define MX_API_PREFIX "/api/"

typedef struct {
	const MxServeOptions *options;
	GStrv names;
	MxScratch *scratch; /* if one of them is packed */

	/* These are set only in the worker. */
	MxWeb *web;
	MxExperimentStat stats[MX_MAX_VIEWED]; /* from just before @web was loaded */
	int64_t next_load; /* the monotonic time from which a recording may be loaded again */
} MxApi;

/** In the server. Reads no experiment. */
bool mx_api_init(MxApi *api, const MxServeOptions *options, const char *const *names,
		 GError **error);

/** The `answer` of an MxWorkerType whose context is an MxApi. */
GBytes *mx_api_answer(const char *path, GHashTable *parameters, int *status, void *context);

void mx_api_clear(MxApi *api);
