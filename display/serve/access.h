/* Decides who gets an answer: other users of the machine, and other sites in the browser, don't. */
#pragma once

#include <stdbool.h>

#include "display/serve/http.h"

#define MX_TOKEN_BYTES 16

typedef struct {
	char token[2 * MX_TOKEN_BYTES + 1];
	const GPtrArray *hosts;
} MxAccess;

/** Draws a token. @hosts, the further names of this machine, must outlive @access. */
bool mx_access_init(MxAccess *access, const GPtrArray *hosts, GError **error);

/** Why @request, which gives @token or NULL, is refused; or NULL. */
const char *mx_access_refusal(const MxAccess *access, MxHttpRequest *request, const char *token);

/** The IP address of this end of @socket, to be freed with g_free(). Sets *@port. */
char *mx_local_address(int socket, unsigned *port);
