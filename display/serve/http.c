#include "display/serve/http.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <string.h>

#include "common/base/error.h"
#include "common/base/file.h"
#include "common/base/text.h"

#define LIBRARY "libmicrohttpd.so.12"
/* It must hold the headers, and the request line carries the filter. */
#define CONNECTION_BYTES ((size_t)384 << 10)
#define LINGER_SECONDS 2

/* clang-format off */
#define FUNCTIONS(ROW) \
	ROW(add_response_header) ROW(create_response_from_buffer) ROW(destroy_response) \
	ROW(get_connection_info) ROW(get_daemon_info) ROW(get_timeout) \
	ROW(lookup_connection_value) ROW(queue_response) ROW(resume_connection) ROW(run) \
	ROW(start_daemon) ROW(stop_daemon) ROW(suspend_connection)
/* clang-format on */

/* Linked, the library would start GnuTLS in every run of mx, which takes milliseconds. */
typedef struct {
#define DECLARE(name) typeof(MHD_##name) *(name);
	FUNCTIONS(DECLARE)
} Microhttpd;

struct MxHttpServer {
	Microhttpd mhd;
	struct MHD_Daemon *daemon;
	MxHttpHandler handler;
	void *context;
};

struct MxHttpRequest {
	const Microhttpd *mhd;
	struct MHD_Connection *connection;
	char *uri;
	bool is_handled, is_suspended;

	/* While its body is being received. */
	MxHttpReceived received;
	void *context;
	int file, failure;

	int status;
	const char *type;
	GBytes *reply; /* or NULL so far */
};

static void *start_request(void *server, const char *uri, struct MHD_Connection *connection)
{
	MxHttpRequest request = { &((MxHttpServer *)server)->mhd, connection, g_strdup(uri),
				  .file = -1 };

	return g_memdup2(&request, sizeof(request));
}

static void end_body(MxHttpRequest *request, int failure)
{
	MxHttpReceived received = request->received;

	request->received = NULL;
	mx_close(&request->file);
	if (received)
		received(failure, request->context);
}

static enum MHD_Result send_reply(const MxHttpRequest *request)
{
	static const char *const always[][2] = {
		{ "Cache-Control", "no-store" },
		{ "Connection", "close" },
		/* A page states the rest of its policy itself. */
		{ "Content-Security-Policy",
		  "frame-ancestors 'none'; base-uri 'none'; form-action 'none'" },
		{ "Cross-Origin-Opener-Policy", "same-origin" },
		{ "Cross-Origin-Resource-Policy", "same-origin" },
		{ "Referrer-Policy", "no-referrer" },
		{ "X-Content-Type-Options", "nosniff" },
		{ "X-Frame-Options", "DENY" },
	};
	const Microhttpd *mhd = request->mhd;
	struct MHD_Response *response = mhd->create_response_from_buffer(
		g_bytes_get_size(request->reply), (void *)g_bytes_get_data(request->reply, NULL),
		MHD_RESPMEM_PERSISTENT);

	if (!response)
		return MHD_NO;
	for (size_t i = 0; i < G_N_ELEMENTS(always); i++)
		mhd->add_response_header(response, always[i][0], always[i][1]);
	mhd->add_response_header(response, "Content-Type", request->type);

	enum MHD_Result result =
		mhd->queue_response(request->connection, request->status, response);

	mhd->destroy_response(response);
	return result;
}

/* Is called after the headers, for each piece of a body, at its end, and after a suspension. */
static enum MHD_Result advance_request(void *context, struct MHD_Connection *connection,
				       G_GNUC_UNUSED const char *path, const char *method,
				       G_GNUC_UNUSED const char *version, const char *piece,
				       size_t *size, void **state)
{
	const MxHttpServer *server = context;
	MxHttpRequest *request = *state;

	if (!request->is_handled) {
		request->is_handled = true;
		server->handler(request, method, server->context);
	} else if (*size) {
		/* No reply can be sent in the middle of a body. */
		if (!request->failure && !mx_write_all(request->file, piece, *size))
			request->failure = errno;
		*size = 0;
	} else {
		end_body(request, request->failure);
	}
	if (request->reply)
		return send_reply(request);
	request->is_suspended = !request->received;
	if (request->is_suspended)
		server->mhd.suspend_connection(connection);
	return MHD_YES;
}

static gboolean discard_input(int socket, G_GNUC_UNUSED GIOCondition condition,
			      G_GNUC_UNUSED void *context)
{
	char bytes[1 << 16];

	return read(socket, bytes, sizeof(bytes)) > 0;
}

static void close_lingering(void *socket)
{
	close(GPOINTER_TO_INT(socket));
}

static void destroy_source(void *source)
{
	g_source_destroy(source);
	g_source_unref(source);
}

/* Closing a socket with unread bytes resets the connection, and a refusal may be lost. */
static void linger(int socket)
{
	int copy = fcntl(socket, F_DUPFD_CLOEXEC, 0);

	if (copy < 0)
		return;

	GSource *source = g_unix_fd_source_new(copy, G_IO_IN);

	g_source_set_callback(source, G_SOURCE_FUNC(discard_input), GINT_TO_POINTER(copy),
			      close_lingering);
	g_source_attach(source, NULL);
	g_timeout_add_once(LINGER_SECONDS * 1000, destroy_source, source);
}

static void end_request(G_GNUC_UNUSED void *server, G_GNUC_UNUSED struct MHD_Connection *connection,
			void **state, enum MHD_RequestTerminationCode cause)
{
	g_autofree MxHttpRequest *request = g_steal_pointer(state);

	if (!request)
		return;
	if (cause == MHD_REQUEST_TERMINATED_COMPLETED_OK && request->status != MHD_HTTP_OK)
		linger(mx_http_socket(request));
	end_body(request, ECONNABORTED);
	g_bytes_unref(request->reply);
	g_free(request->uri);
}

MxHttpServer *mx_http_server_new(int listener, unsigned timeout, MxHttpHandler handler,
				 void *context, GError **error)
{
	g_autofree MxHttpServer *server = g_new(MxHttpServer, 1);
	void *library = dlopen(LIBRARY, RTLD_NOW);

	*server = (MxHttpServer){ .handler = handler, .context = context };
#define FIND(name) &&(server->mhd.name = dlsym(library, "MHD_" #name))
	if (!(library FUNCTIONS(FIND))) {
		mx_fail(error, MX_ERROR_UNSUPPORTED, "mx serve needs libmicrohttpd: %s", dlerror());
		close(listener);
		return NULL;
	}
	server->daemon = server->mhd.start_daemon(
		MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, advance_request, server,
		MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_TIMEOUT, timeout,
		MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES, MHD_OPTION_URI_LOG_CALLBACK,
		start_request, server, MHD_OPTION_NOTIFY_COMPLETED, end_request, server,
		MHD_OPTION_END);
	if (server->daemon)
		return g_steal_pointer(&server);
	mx_fail_errno(error, "cannot wait for requests");
	return NULL;
}

static gboolean wake(G_GNUC_UNUSED void *context)
{
	return G_SOURCE_CONTINUE;
}

void mx_http_server_run(MxHttpServer *server, int fd)
{
	const Microhttpd *mhd = &server->mhd;
	int epoll = mhd->get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
	GPollFD clients = { .fd = epoll, .events = G_IO_IN }, end = { .fd = fd, .events = G_IO_IN };

	g_main_context_add_poll(NULL, &clients, G_PRIORITY_DEFAULT);
	g_main_context_add_poll(NULL, &end, G_PRIORITY_DEFAULT);
	while (!end.revents) {
		unsigned long long milliseconds = G_MAXINT;

		mhd->run(server->daemon);
		mhd->get_timeout(server->daemon, &milliseconds);

		guint timer = g_timeout_add(milliseconds, wake, NULL);

		g_main_context_iteration(NULL, TRUE);
		g_source_remove(timer);
	}
	g_main_context_remove_poll(NULL, &clients);
	g_main_context_remove_poll(NULL, &end);
}

void mx_http_server_free(MxHttpServer *server)
{
	server->mhd.stop_daemon(server->daemon);
	g_free(server);
}

const char *mx_http_uri(const MxHttpRequest *request)
{
	return request->uri;
}

GHashTable *mx_http_parameters(const char *uri)
{
	const char *query = strchr(uri, '?');

	return g_uri_parse_params(query ? query + 1 : "", -1, "&", G_URI_PARAMS_WWW_FORM, NULL);
}

const char *mx_http_header(const MxHttpRequest *request, const char *name)
{
	return request->mhd->lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

int mx_http_socket(const MxHttpRequest *request)
{
	return request->mhd
		->get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
		->connect_fd;
}

void mx_http_receive(MxHttpRequest *request, int fd, MxHttpReceived done, void *context)
{
	request->file = fd;
	request->received = done;
	request->context = context;
}

void mx_reply(MxHttpRequest *request, int status, const char *type, GBytes *body)
{
	request->status = status;
	request->type = type;
	request->reply = g_bytes_ref(body);
	if (request->is_suspended)
		request->mhd->resume_connection(request->connection);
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
