#include "display/serve/body.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/event.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "common/base/file.h"

#define PIECE_BYTES (1 << 17)
#define LINGER_SECONDS 2

struct MxBody {
	struct evbuffer *early; /* what was read with the headers */
	struct event *readable;
	uint64_t left;
	int fd;
	MxBodyDone done;
	void *context;
};

/* libevent 2.1 has no call between headers and body, but it looks for no body after TRACE. */
static void rename_method(struct evbuffer *input, G_GNUC_UNUSED const struct evbuffer_cb_info *info,
			  G_GNUC_UNUSED void *context)
{
	char start[sizeof("POST ")] = "";

	if (evbuffer_copyout(input, start, sizeof(start) - 1) < (ssize_t)sizeof(start) - 1)
		return;
	evbuffer_remove_cb(input, rename_method, NULL);
	if (g_str_has_prefix(start, "PUT ") || g_str_has_prefix(start, "POST ")) {
		evbuffer_drain(input, strcspn(start, " "));
		evbuffer_prepend(input, "TRACE", strlen("TRACE"));
	}
}

struct bufferevent *mx_body_new_stream(struct event_base *base, G_GNUC_UNUSED void *unused)
{
	struct bufferevent *stream = bufferevent_socket_new(base, -1, 0);

	evbuffer_add_cb(bufferevent_get_input(stream), rename_method, NULL);
	return stream;
}

/* Closing a socket with unread bytes resets the connection, and the reply may be lost. */
static void discard(int socket, short what, void *base)
{
	char bytes[PIECE_BYTES];

	if ((what & EV_TIMEOUT) || ((what & EV_READ) && read(socket, bytes, sizeof(bytes)) <= 0) ||
	    event_base_once(base, socket, EV_READ, discard, base,
			    &(struct timeval){ LINGER_SECONDS, 0 }) < 0)
		close(socket);
}

static void on_replied(G_GNUC_UNUSED MxHttpRequest *request, void *stream)
{
	int socket = fcntl(bufferevent_getfd(stream), F_DUPFD_CLOEXEC, 0);

	if (socket >= 0)
		discard(socket, 0, bufferevent_get_base(stream));
}

void mx_body_linger(MxHttpRequest *request)
{
	evhttp_request_set_on_complete_cb(request, on_replied, mx_http_stream(request));
}

static void end(MxBody *body, int status, const char *reason)
{
	event_del(body->readable);
	body->done(status, reason, body->context);
}

static void on_readable(int socket, short what, void *context)
{
	MxBody *body = context;
	char bytes[PIECE_BYTES];
	size_t wanted = MIN(sizeof(bytes), body->left);
	ssize_t count = evbuffer_get_length(body->early)
				? evbuffer_remove(body->early, bytes, wanted)
				: read(socket, bytes, wanted);

	if (count < 0 && errno == EAGAIN) {
		if (what & EV_TIMEOUT)
			end(body, MX_HTTP_TIMEOUT, "the client stopped sending");
	} else if (count <= 0) {
		end(body, HTTP_BADREQUEST, "it ended before its stated length");
	} else if (!mx_write_all(body->fd, bytes, count)) {
		end(body, MX_HTTP_NO_ROOM, g_strerror(errno));
	} else if (!(body->left -= count)) {
		end(body, 0, NULL);
	} else if (evbuffer_get_length(body->early)) {
		event_active(body->readable, EV_READ, 0);
	}
}

MxBody *mx_body_receive(MxHttpRequest *request, uint64_t size, int fd, unsigned timeout,
			MxBodyDone done, void *context)
{
	static const char go_on[] = "HTTP/1.1 100 Continue\r\n\r\n";
	struct bufferevent *stream = mx_http_stream(request);
	int socket = bufferevent_getfd(stream);
	MxBody *body = g_new(MxBody, 1);

	*body = (MxBody){
		.early = bufferevent_get_input(stream),
		.readable = event_new(bufferevent_get_base(stream), socket, EV_READ | EV_PERSIST,
				      on_readable, body),
		.left = size,
		.fd = fd,
		.done = done,
		.context = context,
	};
	if (!g_ascii_strcasecmp(mx_http_header(request, "Expect") ?: "", "100-continue"))
		mx_write_all(socket, go_on, strlen(go_on));
	event_add(body->readable, &(struct timeval){ timeout, 0 });
	event_active(body->readable, EV_READ, 0);
	return body;
}

void mx_body_free(MxBody *body)
{
	if (!body)
		return;
	event_free(body->readable);
	mx_close(&body->fd);
	g_free(body);
}
