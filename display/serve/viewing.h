/* Answers the viewer about one experiment or two, which it does not trust, and follows changes. */
#pragma once

#include "display/serve/options.h"
#include "display/serve/shelf.h"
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
	MxSurvey surveys[MX_MAX_VIEWED]; /* from just before @web was loaded */
	int64_t rested; /* the monotonic time from which a recording may be loaded again */
} MxViewing;

/** In the server. Reads no experiment. */
bool mx_viewing_init(MxViewing *viewing, const MxServeOptions *options, const char *const *names,
		     GError **error);

/** The `answer` of an MxWorkerType whose context is an MxViewing. */
GBytes *mx_viewing_answer(const char *path, GHashTable *parameters, int *status, void *context);

void mx_viewing_clear(MxViewing *viewing);
