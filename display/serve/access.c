#include "display/serve/access.h"

#include <netdb.h>
#include <string.h>
#include <sys/random.h>

#include "common/base/error.h"

bool mx_access_init(MxAccess *access, const GPtrArray *hosts, GError **error)
{
	uint8_t bytes[MX_TOKEN_BYTES];

	if (getentropy(bytes, sizeof(bytes)) < 0)
		return mx_fail_errno(error, "cannot draw a token");
	for (size_t i = 0; i < sizeof(bytes); i++)
		g_snprintf(access->token + 2 * i, 3, "%02x", bytes[i]);
	access->hosts = hosts;
	return true;
}

/* The time that it takes must not tell how much of a guess was right. */
static bool is_token(const MxAccess *access, const char *guess)
{
	volatile unsigned difference = 0;

	if (!guess || strlen(guess) != sizeof(access->token) - 1)
		return false;
	for (size_t i = 0; i < sizeof(access->token); i++)
		difference |= access->token[i] ^ guess[i];
	return !difference;
}

char *mx_local_address(int socket, unsigned *port)
{
	struct sockaddr_storage address;
	socklen_t size = sizeof(address);
	char host[NI_MAXHOST] = "", service[NI_MAXSERV] = "";

	if (getsockname(socket, (struct sockaddr *)&address, &size) == 0)
		getnameinfo((struct sockaddr *)&address, size, host, sizeof(host), service,
			    sizeof(service), NI_NUMERICHOST | NI_NUMERICSERV);
	*port = g_ascii_strtoull(service, NULL, 10);
	/* That is how an IPv6 socket names the end of a connection by IPv4. */
	return g_strdup(g_str_has_prefix(host, "::ffff:") ? strrchr(host, ':') + 1 : host);
}

/* A site can point a name of its own at this address. The port is free: a tunnel changes it. */
static bool is_own_host(const MxAccess *access, MxHttpRequest *request, const char *header)
{
	static const char *const loopback[] = { "localhost", "127.0.0.1", "::1", NULL };
	g_autofree char *uri = g_strconcat("http://", header, NULL);
	g_autofree char *given = NULL;
	unsigned port;

	if (strpbrk(header, "@/?#%") || !g_uri_split_network(uri, 0, NULL, &given, NULL, NULL))
		return false;

	g_autofree char *name = g_ascii_strdown(given, -1);
	g_autofree char *own = mx_local_address(mx_http_socket(request), &port);

	for (guint i = 0; i < access->hosts->len; i++)
		if (!g_ascii_strcasecmp(name, access->hosts->pdata[i]))
			return true;
	return g_strv_contains(loopback, name) || g_str_equal(name, own);
}

/* With https, a proxy has done the encryption. */
static bool is_own_origin(const char *origin, const char *host)
{
	return (g_str_has_prefix(origin, "http://") || g_str_has_prefix(origin, "https://")) &&
	       !g_ascii_strcasecmp(strstr(origin, "//") + 2, host);
}

const char *mx_access_refusal(const MxAccess *access, MxHttpRequest *request, const char *token)
{
	const char *host = mx_http_header(request, "Host");
	const char *origin = mx_http_header(request, "Origin");

	if (!host || !is_own_host(access, request, host))
		return "this server does not answer to that host name; mx serve --host adds one";
	if (origin && !is_own_origin(origin, host))
		return "requests from other sites are refused";
	if (!is_token(access, token))
		return "the token is missing or wrong: open the whole address that mx serve "
		       "printed";
	return NULL;
}
