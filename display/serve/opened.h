/* The experiments that are open, each one or compared pair in a worker of its own. */
#pragma once

#include <event2/event.h>

#include "display/serve/http.h"
#include "display/serve/options.h"

typedef struct MxOpened MxOpened;

/** @options must outlive the result. */
MxOpened *mx_opened_new(struct event_base *base, const MxServeOptions *options);

/**
 * Answers the viewer's @request about the experiments with @names, which are on the shelf and end
 * in NULL. Past the limit, closes those that were used longest ago.
 */
void mx_opened_ask(MxOpened *opened, const char *const *names, MxHttpRequest *request);

void mx_opened_free(MxOpened *opened);
