/* Answers the viewer. Each open experiment or compared pair has a worker, which follows changes. */
#pragma once

#include "display/serve/http.h"
#include "display/serve/options.h"

#define MX_MAX_VIEWED 2
#define MX_API_PREFIX "/api/"

typedef struct MxApiWorkers MxApiWorkers;

/** @options must outlive the result. */
MxApiWorkers *mx_api_workers_new(const MxServeOptions *options);

/**
 * Answers the viewer's @request about the experiments with @names, which are in the served
 * directory and end in NULL. Past the limit, closes those that were used longest ago.
 */
void mx_api_workers_ask(MxApiWorkers *workers, const char *const *names, MxHttpRequest *request);

void mx_api_workers_free(MxApiWorkers *workers);
