/* Listens, prints the address, and runs until a signal comes. */
#include "display/serve/serve.h"

#include <errno.h>
#include <event2/listener.h>
#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "common/base/error.h"
#include "common/base/text.h"
#include "display/serve/routes.h"
#include "display/serve/shelf.h"

typedef struct event_base Base;
typedef struct event Event;
typedef struct evhttp Http;
typedef struct addrinfo Addresses;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Base, event_base_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Event, event_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Http, evhttp_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Addresses, freeaddrinfo)

static void accept_again(G_GNUC_UNUSED int fd, G_GNUC_UNUSED short what, void *listener)
{
	evconnlistener_enable(listener);
}

/* Without a descriptor to spare, trying again at once would only spin. */
static void on_accept_failure(struct evconnlistener *listener, G_GNUC_UNUSED void *http)
{
	evconnlistener_disable(listener);
	event_base_once(evconnlistener_get_base(listener), -1, EV_TIMEOUT, accept_again, listener,
			&(struct timeval){ 0, 100000 });
}

static struct evconnlistener *listen_on(Base *base, const MxServeOptions *options, GError **error)
{
	Addresses hints = { .ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM };
	const char *host =
		g_str_equal(options->address, "localhost") ? "127.0.0.1" : options->address;
	g_autofree char *port = g_strdup_printf("%u", options->port);
	g_autoptr(Addresses) found = NULL;

	if (getaddrinfo(host, port, &hints, &found)) {
		mx_fail(error, MX_ERROR_USAGE, "--address takes an IP address, not '%s'", host);
		return NULL;
	}

	struct evconnlistener *listener = evconnlistener_new_bind(
		base, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE,
		SOMAXCONN, found->ai_addr, (int)found->ai_addrlen);

	if (listener)
		evconnlistener_set_error_cb(listener, on_accept_failure);
	else if (errno == EADDRINUSE)
		mx_fail(error, MX_ERROR_USAGE,
			"port %s of %s is in use: choose another with --port, or any with --port 0",
			port, host);
	else
		mx_fail_errno(error, "cannot listen on port %s of %s", port, host);
	return listener;
}

static void announce(const MxServeOptions *options, int socket, const char *token)
{
	unsigned port;
	g_autofree char *address = mx_local_address(socket, &port);
	bool is_any = g_str_equal(address, "0.0.0.0") || g_str_equal(address, "::");
	const char *host = !is_any               ? address
			   : options->hosts->len ? options->hosts->pdata[0]
						 : "localhost";
	g_autofree char *only =
		options->only ? g_uri_escape_string(options->only, NULL, FALSE) : NULL;
	g_autofree char *query = g_strconcat("token=", token, only ? "&open=" : NULL, only, NULL);
	g_autofree char *url = g_uri_join(G_URI_FLAGS_ENCODED, "http", NULL, host, (int)port,
					  only ? "/view" : "/", query, NULL);
	const char *place =
		g_str_equal(options->directory, ".") ? "this directory" : options->directory;

	mx_text_say("serving %s until Ctrl-C, at", options->only ?: place);
	puts(url);
	fflush(stdout);
	if (!g_str_has_prefix(address, "127.") && !g_str_equal(address, "::1"))
		mx_text_say("warning: nothing is encrypted, so the network sees the token and the "
			    "data");
}

static void on_signal(G_GNUC_UNUSED int number, G_GNUC_UNUSED short what, void *base)
{
	event_base_loopbreak(base);
}

static Event *end_on(Base *base, int number)
{
	Event *event = evsignal_new(base, number, on_signal, base);
	struct sigaction action;

	/* nohup is heeded. */
	if (number != SIGHUP ||
	    (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN))
		event_add(event, NULL);
	return event;
}

static bool serve(const MxServeOptions *options, GError **error)
{
	g_autoptr(GDir) readable = g_dir_open(options->directory, 0, NULL);

	if (!readable)
		return mx_fail_errno(error, "cannot serve %s", options->directory);

	g_autoptr(Base) base = event_base_new();

	if (!base)
		return mx_fail_errno(error, "cannot wait for requests");

	g_autoptr(Http) http = evhttp_new(base);
	G_GNUC_UNUSED g_autoptr(Event) interrupt = end_on(base, SIGINT);
	G_GNUC_UNUSED g_autoptr(Event) termination = end_on(base, SIGTERM);
	G_GNUC_UNUSED g_autoptr(Event) hangup = end_on(base, SIGHUP);
	g_auto(MxRoutes) routes = { 0 };
	struct evconnlistener *listener = mx_routes_init(&routes, base, http, options, error)
						  ? listen_on(base, options, error)
						  : NULL;

	if (!listener)
		return false;
	evhttp_bind_listener(http, listener);
	mx_scratch_sweep(options->directory);
	announce(options, evconnlistener_get_fd(listener), routes.access.token);
	return event_base_dispatch(base) == 0 || mx_fail_errno(error, "cannot wait for requests");
}

int mx_serve_main(int argc, char **argv)
{
	g_auto(MxServeOptions) options = { 0 };
	g_autoptr(GError) error = NULL;

	mx_serve_options_parse(&options, argc, argv);
	/* A client that leaves, and a file past the size limit, are then only errors. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	if (serve(&options, &error))
		return 0;
	mx_text_say("%s", error->message);
	return 1;
}
