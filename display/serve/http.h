/* Requests and replies, over libevent's. A connection carries one request. */
#pragma once

#include <event2/http.h>
#include <glib.h>
#include <jansson.h>

typedef struct evhttp_request MxHttpRequest;

/* Those that libevent has no name for. */
enum {
	MX_HTTP_CREATED = 201,
	MX_HTTP_FORBIDDEN = 403,
	MX_HTTP_TIMEOUT = 408,
	MX_HTTP_LENGTH_REQUIRED = 411,
	MX_HTTP_UNPROCESSABLE = 422,
	MX_HTTP_NO_ROOM = 507,
};

#define MX_TYPE_JSON "application/json"

/** The decoded parameters of @uri by name, or NULL if they are malformed. */
GHashTable *mx_http_parameters(const char *uri);

/** Or NULL. */
const char *mx_http_header(MxHttpRequest *request, const char *name);

struct bufferevent *mx_http_stream(MxHttpRequest *request);

/* Each of these ends @request. */

void mx_reply(MxHttpRequest *request, int status, const char *type, GBytes *body);

/** With {"error": TEXT}, or with plain text if a browser has come for a page. */
void mx_reply_error(MxHttpRequest *request, int status, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/** The text of @value, which it takes. */
GBytes *mx_http_json(json_t *value);

/** {"error": @message} */
GBytes *mx_http_error(const char *message);
