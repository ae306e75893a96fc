/* Takes packed experiments. Each appears whole and under a name that was free, or not at all. */
#pragma once

#include "display/serve/http.h"
#include "display/serve/options.h"

typedef struct {
	const MxServeOptions *options;
	GQueue active;
} MxUploads;

/** Takes @request, whose body is unread, with a file that the client calls @name, or NULL. */
void mx_uploads_take(MxUploads *uploads, MxHttpRequest *request, const char *name);

/** Ends those that are being unpacked. The others end with their connections. */
void mx_uploads_clear(MxUploads *uploads);
