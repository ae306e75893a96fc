/* Listens, prints the address, and runs until a signal comes. */
#include "display/serve/serve.h"

#include <errno.h>
#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>

#include "common/base/error.h"
#include "common/base/file.h"
#include "common/base/text.h"
#include "display/serve/directory.h"
#include "display/serve/routes.h"

typedef struct addrinfo Addresses;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Addresses, freeaddrinfo)

/* Returns the socket, or -1. */
static int listen_on(const MxServeOptions *options, GError **error)
{
	Addresses hints = { .ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM };
	const char *host =
		g_str_equal(options->address, "localhost") ? "127.0.0.1" : options->address;
	g_autofree char *port = g_strdup_printf("%u", options->port);
	g_autoptr(Addresses) found = NULL;

	if (getaddrinfo(host, port, &hints, &found)) {
		mx_fail(error, MX_ERROR_USAGE, "--address takes an IP address, not '%s'", host);
		return -1;
	}

	mx_autofd int fd = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) == 0 &&
	    bind(fd, found->ai_addr, found->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0)
		return g_steal_fd(&fd);
	if (errno == EADDRINUSE)
		mx_fail(error, MX_ERROR_USAGE,
			"port %s of %s is in use: choose another with --port, or any with --port 0",
			port, host);
	else
		mx_fail_errno(error, "cannot listen on port %s of %s", port, host);
	return -1;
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

/* g_unix_signal_add() would start a thread, and workers are forked. Returns a descriptor, or -1. */
static int watch_signals(void)
{
	struct sigaction hangup;
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	/* nohup is heeded. */
	if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
		sigaddset(&signals, SIGHUP);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	return signalfd(-1, &signals, SFD_CLOEXEC);
}

static bool serve(const MxServeOptions *options, GError **error)
{
	g_autoptr(GDir) readable = g_dir_open(options->directory, 0, NULL);

	if (!readable)
		return mx_fail_errno(error, "cannot serve %s", options->directory);

	mx_autofd int signals = watch_signals();

	if (signals < 0)
		return mx_fail_errno(error, "cannot wait for signals");

	MxRoutes routes;
	int listener = mx_routes_init(&routes, options, error) ? listen_on(options, error) : -1;
	MxHttpServer *server = listener < 0 ? NULL
					    : mx_http_server_new(listener, options->timeout,
								 mx_route, &routes, error);

	if (server) {
		mx_scratch_sweep(options->directory);
		announce(options, listener, routes.access.token);
		mx_http_server_run(server, signals);
	}
	mx_routes_clear(&routes);
	g_clear_pointer(&server, mx_http_server_free);
	return !*error;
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
