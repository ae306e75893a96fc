#include "display/serve/routes.h"

#include <string.h>

#include "display/serve/directory.h"
#include "display/web/web.h"

static GBytes *index_page(void)
{
	static const char script[] = {
#include "display/serve/index.js.inc"
		0
	};
	static const char style[] = {
#include "display/serve/index.css.inc"
		0
	};

	return mx_web_document(script, style, NULL);
}

static void reply_page(MxHttpRequest *request, GBytes *page)
{
	mx_reply(request, MHD_HTTP_OK, "text/html; charset=utf-8", page);
	g_bytes_unref(page);
}

static void view(MxRoutes *routes, MxHttpRequest *request, const char *path, GHashTable *parameters)
{
	const char *names[MX_MAX_VIEWED + 1] = {
		g_hash_table_lookup(parameters, "open") ?: "",
		g_hash_table_lookup(parameters, "versus"),
	};

	for (const char **name = names; *name; name++) {
		if (!mx_directory_serves(routes->options, *name)) {
			mx_reply_error(request, MHD_HTTP_NOT_FOUND,
				       "the served directory has no experiment called '%s'", *name);
			return;
		}
	}
	if (g_str_has_prefix(path, MX_API_PREFIX))
		mx_api_workers_ask(routes->api_workers, names, request);
	else
		reply_page(request, mx_web_page(NULL));
}

void mx_route(MxHttpRequest *request, const char *method, void *context)
{
	MxRoutes *routes = context;
	const char *uri = mx_http_uri(request);
	g_autofree char *path = g_strndup(uri, strcspn(uri, "?"));
	g_autoptr(GHashTable) parameters = mx_http_parameters(uri);
	const char *token = parameters ? g_hash_table_lookup(parameters, "token") : NULL;
	const char *refusal = mx_access_refusal(&routes->access, request, token);
	bool is_upload = g_str_equal(path, "/upload");
	const char *methods[] = { is_upload ? "PUT" : "GET", is_upload ? "POST" : "HEAD", NULL };

	if (!parameters)
		mx_reply_error(request, MHD_HTTP_BAD_REQUEST, "the address has a malformed query");
	else if (refusal)
		mx_reply_error(request, MHD_HTTP_FORBIDDEN, "%s", refusal);
	else if (!g_strv_contains(methods, method))
		mx_reply_error(request, MHD_HTTP_METHOD_NOT_ALLOWED,
			       "/upload takes PUT, and all else GET");
	else if (is_upload)
		mx_uploads_take(&routes->uploads, request, g_hash_table_lookup(parameters, "name"));
	else if (g_str_equal(path, "/"))
		reply_page(request, index_page());
	else if (g_str_equal(path, "/list"))
		mx_worker_ask(routes->list_worker, request);
	else if (g_str_equal(path, "/view") || g_str_has_prefix(path, MX_API_PREFIX))
		view(routes, request, path, parameters);
	else
		mx_reply_error(request, MHD_HTTP_NOT_FOUND, "there is no such page");
}

bool mx_routes_init(MxRoutes *routes, const MxServeOptions *options, GError **error)
{
	*routes = (MxRoutes){
		.options = options,
		.list = { .options = options },
		.list_worker = mx_worker_new(&mx_list_worker, &routes->list),
		.api_workers = mx_api_workers_new(options),
		.uploads = { .options = options },
	};
	return mx_access_init(&routes->access, options->hosts, error);
}

void mx_routes_clear(MxRoutes *routes)
{
	mx_uploads_clear(&routes->uploads);
	g_clear_pointer(&routes->api_workers, mx_api_workers_free);
	g_clear_pointer(&routes->list_worker, mx_worker_free);
}
