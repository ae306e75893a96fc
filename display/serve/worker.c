#include "display/serve/worker.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/file.h"

/* How often to look whether anyone still waits for a slow answer. */
#define PATIENCE_SECONDS 10
#define CHILD_SOCKET 3

/* A request goes to the child as a line with its URI. This and the JSON come back. */
typedef struct {
	int64_t status;
	uint64_t size;
} AnswerHead;

struct MxWorker {
	struct event_base *base;
	const MxWorkerType *type;
	void *context;
	GQueue waiting;         /* MxHttpRequest */
	MxHttpRequest *running; /* or NULL */
	struct event *next;     /* starts the first that waits */
	struct event *patience;
	pid_t pid;
	struct bufferevent *stream; /* NULL while there is no process */
};

static G_NORETURN void run_child(MxWorker *worker, int socket, pid_t server)
{
	/* The handlers are libevent's. Ctrl-C reaches the whole group, and the server cleans up. */
	signal(SIGINT, SIG_IGN);
	signal(SIGHUP, SIG_IGN);
	signal(SIGTERM, SIG_DFL);
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != server ||
	    dup2(socket, CHILD_SOCKET) < 0)
		_exit(1);
	closefrom(CHILD_SOCKET + 1);

	FILE *requests = fdopen(CHILD_SOCKET, "r");
	char *uri = NULL;

	for (size_t room = 0; requests && getline(&uri, &room, requests) > 0;) {
		g_autoptr(GHashTable) parameters = mx_http_parameters(g_strchomp(uri));
		g_autofree char *path = g_strndup(uri, strcspn(uri, "?"));
		int status = HTTP_OK;
		g_autoptr(GBytes) body =
			worker->type->answer(path, parameters, &status, worker->context);
		AnswerHead head = { status, g_bytes_get_size(body) };

		if (!mx_write_all(CHILD_SOCKET, &head, sizeof(head)) ||
		    !mx_write_all(CHILD_SOCKET, g_bytes_get_data(body, NULL), head.size))
			break;
	}
	_exit(1);
}

/* Returns the status that wait() gives. */
static int stop(MxWorker *worker)
{
	int status = 0;

	if (!worker->stream)
		return 0;
	kill(worker->pid, SIGKILL);
	TEMP_FAILURE_RETRY(waitpid(worker->pid, &status, 0));
	g_clear_pointer(&worker->stream, bufferevent_free);
	return status;
}

/* Returns the request that was running, which the caller replies to. */
static MxHttpRequest *finish(MxWorker *worker)
{
	event_del(worker->patience);
	event_active(worker->next, 0, 0);
	return g_steal_pointer(&worker->running);
}

static void on_answer(struct bufferevent *stream, void *context)
{
	MxWorker *worker = context;
	struct evbuffer *input = bufferevent_get_input(stream);
	AnswerHead head;

	if (evbuffer_copyout(input, &head, sizeof(head)) < (ssize_t)sizeof(head) ||
	    evbuffer_get_length(input) - sizeof(head) < head.size || !worker->running)
		return;

	g_autoptr(GBytes) body = g_bytes_new_take(g_malloc(head.size), head.size);

	evbuffer_drain(input, sizeof(head));
	evbuffer_remove(input, (void *)g_bytes_get_data(body, NULL), head.size);
	mx_reply(finish(worker), (int)head.status, MX_TYPE_JSON, body);
}

static void on_death(G_GNUC_UNUSED struct bufferevent *stream, G_GNUC_UNUSED short what,
		     void *context)
{
	MxWorker *worker = context;
	int status = stop(worker);

	if (worker->running)
		mx_reply_error(finish(worker), HTTP_INTERNAL,
			       "the process that read the experiment ended (%s): "
			       "the experiment is damaged, or too large for the memory",
			       WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "Failed");
}

static bool start(MxWorker *worker)
{
	int sockets[2];
	pid_t server = getpid();

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) < 0)
		return false;

	mx_autofd int theirs = sockets[1];

	worker->pid = fork();
	if (!worker->pid)
		run_child(worker, theirs, server);
	if (worker->pid < 0) {
		mx_close(&sockets[0]);
		return false;
	}
	evutil_make_socket_nonblocking(sockets[0]);
	worker->stream = bufferevent_socket_new(worker->base, sockets[0], BEV_OPT_CLOSE_ON_FREE);
	bufferevent_setcb(worker->stream, on_answer, NULL, on_death, worker);
	bufferevent_enable(worker->stream, EV_READ);
	return true;
}

/* A page gives up its requests when the selection moves on. */
static bool is_abandoned(MxHttpRequest *request)
{
	struct pollfd client = { bufferevent_getfd(mx_http_stream(request)), POLLRDHUP, 0 };

	return poll(&client, 1, 0) > 0;
}

static void on_next(G_GNUC_UNUSED int fd, G_GNUC_UNUSED short what, void *context)
{
	MxWorker *worker = context;

	while (!worker->running && worker->waiting.length) {
		MxHttpRequest *request = g_queue_pop_head(&worker->waiting);

		if (is_abandoned(request)) {
			mx_reply_error(request, MX_HTTP_TIMEOUT, "the client has left");
		} else if (!worker->stream && !start(worker)) {
			mx_reply_error(request, HTTP_SERVUNAVAIL, "cannot start a process: %s",
				       g_strerror(errno));
		} else {
			worker->running = request;
			event_add(worker->patience, &(struct timeval){ PATIENCE_SECONDS, 0 });
			evbuffer_add_printf(bufferevent_get_output(worker->stream), "%s\n",
					    evhttp_request_get_uri(request));
		}
	}
	if (!worker->running && worker->type->idle)
		worker->type->idle(worker->context);
}

static void on_impatience(G_GNUC_UNUSED int fd, G_GNUC_UNUSED short what, void *context)
{
	MxWorker *worker = context;

	if (is_abandoned(worker->running))
		on_death(NULL, 0, worker);
}

MxWorker *mx_worker_new(struct event_base *base, const MxWorkerType *type, void *context)
{
	MxWorker *worker = g_new(MxWorker, 1);

	*worker = (MxWorker){
		.base = base,
		.type = type,
		.context = context,
		.next = event_new(base, -1, 0, on_next, worker),
		.patience = event_new(base, -1, EV_PERSIST, on_impatience, worker),
	};
	return worker;
}

void mx_worker_ask(MxWorker *worker, MxHttpRequest *request)
{
	g_queue_push_tail(&worker->waiting, request);
	event_active(worker->next, 0, 0);
}

bool mx_worker_is_busy(const MxWorker *worker)
{
	return worker->running || worker->waiting.length;
}

void mx_worker_free(MxWorker *worker)
{
	if (!worker)
		return;
	stop(worker);
	/* Their connections own the requests. */
	g_queue_clear(&worker->waiting);
	event_free(worker->next);
	event_free(worker->patience);
	g_free(worker);
}
