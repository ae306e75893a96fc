/* An HTTP server over libmicrohttpd, in GLib's main loop. A connection carries one request. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <microhttpd.h>
#include <stdbool.h>

#define MX_TYPE_JSON "application/json"

typedef struct MxHttpServer MxHttpServer;

/** The server owns it. Whoever is given one may keep it until replying, and must reply. */
typedef struct MxHttpRequest MxHttpRequest;

/** Is called once the headers of @request have come, and none of its body has been read. */
typedef void (*MxHttpHandler)(MxHttpRequest *request, const char *method, void *context);

/** Takes the socket @listener. Drops clients that stall for @timeout seconds. */
MxHttpServer *mx_http_server_new(int listener, unsigned timeout, MxHttpHandler handler,
				 void *context, GError **error);

/** Runs the main loop until @fd is readable. */
void mx_http_server_run(MxHttpServer *server, int fd);

/** Every request must have its reply by now, but for those whose body is being received. */
void mx_http_server_free(MxHttpServer *server);

/** The path and the query, as they were sent. */
const char *mx_http_uri(const MxHttpRequest *request);

/** The decoded parameters of @uri by name, or NULL if they are malformed. */
GHashTable *mx_http_parameters(const char *uri);

/** Or NULL. */
const char *mx_http_header(const MxHttpRequest *request, const char *name);

int mx_http_socket(const MxHttpRequest *request);

/** @failure is an errno, or 0 if the whole body has been written. */
typedef void (*MxHttpReceived)(int failure, void *context);

/** From a handler: copies the body to @fd, which it takes. Calls @done once, later. */
void mx_http_receive(MxHttpRequest *request, int fd, MxHttpReceived done, void *context);

void mx_reply(MxHttpRequest *request, int status, const char *type, GBytes *body);

/** With {"error": TEXT}, or with plain text if a browser has come for a page. */
void mx_reply_error(MxHttpRequest *request, int status, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/** The text of @value, which it takes. */
GBytes *mx_http_json(json_t *value);

/** {"error": @message} */
GBytes *mx_http_error(const char *message);
