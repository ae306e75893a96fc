#include "display/serve/routes.h"

#include <string.h>

#include "display/serve/body.h"
#include "display/serve/index.h"
#include "display/serve/viewing.h"

/* The request line carries the filter. */
#define MAX_HEAD_BYTES (320 << 10)

static void reply_page(MxHttpRequest *request, GBytes *page)
{
	mx_reply(request, HTTP_OK, "text/html; charset=utf-8", page);
	g_bytes_unref(page);
}

static void view(MxRoutes *routes, MxHttpRequest *request, const char *path, GHashTable *parameters)
{
	const char *names[MX_MAX_VIEWED + 1] = {
		g_hash_table_lookup(parameters, "open") ?: "",
		g_hash_table_lookup(parameters, "versus"),
	};

	for (const char **name = names; *name; name++) {
		if (!mx_shelf_has(routes->options, *name)) {
			mx_reply_error(request, HTTP_NOTFOUND,
				       "the served directory has no experiment called '%s'", *name);
			return;
		}
	}
	if (g_str_has_prefix(path, MX_API_PREFIX))
		mx_opened_ask(routes->opened, names, request);
	else
		reply_page(request, mx_web_page());
}

static void route(MxHttpRequest *request, void *context)
{
	MxRoutes *routes = context;
	const char *uri = evhttp_request_get_uri(request);
	g_autofree char *path = g_strndup(uri, strcspn(uri, "?"));
	g_autoptr(GHashTable) parameters = mx_http_parameters(uri);
	const char *token = parameters ? g_hash_table_lookup(parameters, "token") : NULL;
	const char *refusal = mx_access_refusal(&routes->access, request, token);
	bool has_body = evhttp_request_get_command(request) == MX_METHOD_WITH_BODY;

	if (has_body)
		mx_body_linger(request);
	if (!parameters)
		mx_reply_error(request, HTTP_BADREQUEST, "the address has a malformed query");
	else if (refusal)
		mx_reply_error(request, MX_HTTP_FORBIDDEN, "%s", refusal);
	else if (has_body != g_str_equal(path, "/upload"))
		mx_reply_error(request, HTTP_BADMETHOD, "/upload takes PUT, and all else GET");
	else if (has_body)
		mx_uploads_take(&routes->uploads, request, g_hash_table_lookup(parameters, "name"));
	else if (g_str_equal(path, "/"))
		reply_page(request, mx_index_page());
	else if (g_str_equal(path, "/list"))
		mx_worker_ask(routes->lister, request);
	else if (g_str_equal(path, "/view") || g_str_has_prefix(path, MX_API_PREFIX))
		view(routes, request, path, parameters);
	else
		mx_reply_error(request, HTTP_NOTFOUND, "there is no such page");
}

bool mx_routes_init(MxRoutes *routes, struct event_base *base, struct evhttp *http,
		    const MxServeOptions *options, GError **error)
{
	*routes = (MxRoutes){
		.options = options,
		.listing = { .options = options },
		.lister = mx_worker_new(base, &mx_listing_worker, &routes->listing),
		.opened = mx_opened_new(base, options),
		.uploads = { .options = options },
	};
	evhttp_set_allowed_methods(http, EVHTTP_REQ_GET | EVHTTP_REQ_HEAD | MX_METHOD_WITH_BODY);
	evhttp_set_bevcb(http, mx_body_new_stream, NULL);
	evhttp_set_max_body_size(http, 0);
	evhttp_set_max_headers_size(http, MAX_HEAD_BYTES);
	evhttp_set_timeout(http, (int)options->timeout);
	evhttp_set_gencb(http, route, routes);
	return mx_access_init(&routes->access, options->hosts, error);
}

void mx_routes_clear(MxRoutes *routes)
{
	mx_uploads_clear(&routes->uploads);
	g_clear_pointer(&routes->opened, mx_opened_free);
	g_clear_pointer(&routes->lister, mx_worker_free);
}
