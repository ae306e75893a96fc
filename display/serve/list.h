/* The list of the experiments in the served directory. */
#pragma once

#include "display/serve/options.h"
#include "display/serve/worker.h"

typedef struct {
	const MxServeOptions *options;
	json_t *known; /* in the worker: the last answer's rows of finished experiments */
} MxExperimentList;

/** Answers every request with the list. Its context is an MxExperimentList. */
extern const MxWorkerType mx_list_worker;
