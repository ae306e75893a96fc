/*
 * A child process that answers requests in turn. Only workers read experiments, so one that is
 * damaged, huge or slow can't stop the server, and its memory goes back with the process.
 */
#pragma once

#include <stdbool.h>

#include "display/serve/http.h"

typedef struct MxWorker MxWorker;

typedef struct {
	/**
	 * In the child, on its own copy of @context: the JSON that answers the request for @path.
	 * *@status starts as 200.
	 */
	GBytes *(*answer)(const char *path, GHashTable *parameters, int *status, void *context);

	/** In the server, once no request is left. It may free the worker. May be NULL. */
	void (*idle)(void *context);
} MxWorkerType;

/** The process is started when it is needed, and again if it has died. */
MxWorker *mx_worker_new(const MxWorkerType *type, void *context);

/** Takes @request. It is always replied to, but not before this returns. */
void mx_worker_ask(MxWorker *worker, MxHttpRequest *request);

bool mx_worker_is_busy(const MxWorker *worker);

/** Kills the process, and refuses the requests that are left. */
void mx_worker_free(MxWorker *worker);
