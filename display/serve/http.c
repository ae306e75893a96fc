#include "display/serve/http.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <stdbool.h>
#include <string.h>

#include "common/base/text.h"

/* The viewer's page states the rest of its policy itself. */
#define POLICY_HEADER "Content-Security-Policy"
#define POLICY "frame-ancestors 'none'; base-uri 'none'; form-action 'none'"

GHashTable *mx_http_parameters(const char *uri)
{
	const char *query = strchr(uri, '?');

	return g_uri_parse_params(query ? query + 1 : "", -1, "&", G_URI_PARAMS_WWW_FORM, NULL);
}

const char *mx_http_header(MxHttpRequest *request, const char *name)
{
	return evhttp_find_header(evhttp_request_get_input_headers(request), name);
}

struct bufferevent *mx_http_stream(MxHttpRequest *request)
{
	return evhttp_connection_get_bufferevent(evhttp_request_get_connection(request));
}

static void release(G_GNUC_UNUSED const void *data, G_GNUC_UNUSED size_t size, void *bytes)
{
	g_bytes_unref(bytes);
}

void mx_reply(MxHttpRequest *request, int status, const char *type, GBytes *body)
{
	static const char *const always[][2] = {
		{ "Cache-Control", "no-store" },
		{ "Connection", "close" },
		{ "Cross-Origin-Opener-Policy", "same-origin" },
		{ "Cross-Origin-Resource-Policy", "same-origin" },
		{ "Referrer-Policy", "no-referrer" },
		{ "X-Content-Type-Options", "nosniff" },
		{ "X-Frame-Options", "DENY" },
		{ POLICY_HEADER, POLICY },
	};
	struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
	struct bufferevent *stream = mx_http_stream(request);
	size_t size;
	const void *data = g_bytes_get_data(body, &size);

	for (size_t i = 0; i < G_N_ELEMENTS(always); i++)
		evhttp_add_header(headers, always[i][0], always[i][1]);
	evhttp_add_header(headers, "Content-Type", type);
	if (evhttp_request_get_command(request) != EVHTTP_REQ_HEAD)
		evbuffer_add_reference(evhttp_request_get_output_buffer(request), data, size,
				       release, g_bytes_ref(body));
	evhttp_send_reply(request, status, NULL, NULL);
	/* libevent reads on, and would time out a client that only listens to a long reply. */
	bufferevent_disable(stream, EV_READ);
}

void mx_reply_error(MxHttpRequest *request, int status, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	g_autofree char *message = g_strdup_vprintf(format, arguments);

	va_end(arguments);

	bool for_page = strstr(mx_http_header(request, "Accept") ?: "", "text/html");
	g_autoptr(GBytes) body =
		for_page ? g_bytes_new(message, strlen(message)) : mx_http_error(message);

	mx_reply(request, status, for_page ? "text/plain; charset=utf-8" : MX_TYPE_JSON, body);
}

GBytes *mx_http_json(json_t *value)
{
	char *text = json_dumps(value, JSON_COMPACT);

	json_decref(value);
	return g_bytes_new_take(text, strlen(text));
}

GBytes *mx_http_error(const char *message)
{
	g_autofree char *text = mx_text_printable(message);

	return mx_http_json(json_pack("{ss}", "error", text));
}
