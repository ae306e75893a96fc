#include "display/serve/worker.h"

#include <errno.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/file.h"

/* How often to look whether anyone still waits for a slow answer. */
#define CLIENT_CHECK_SECONDS 10
#define PIECE_BYTES (1 << 18)
#define CHILD_SOCKET 3

/* A request goes to the child as a line with its URI. This and the JSON come back. */
typedef struct {
	int64_t status;
	uint64_t size;
} AnswerHead;

struct MxWorker {
	const MxWorkerType *type;
	void *context;
	GQueue waiting;         /* MxHttpRequest */
	MxHttpRequest *running; /* or NULL */
	guint next;             /* the source that starts the first that waits, or 0 */
	guint client_check;     /* the timer of the one that runs, or 0 */

	/* While there is a process. */
	pid_t pid;
	int socket;
	guint readable;
	GString *answer; /* as much as has come */
};

static G_NORETURN void run_child(MxWorker *worker, int socket, pid_t server)
{
	sigset_t none;

	/* Ctrl-C reaches the whole group, and the server cleans up. */
	signal(SIGINT, SIG_IGN);
	signal(SIGHUP, SIG_IGN);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != server ||
	    dup2(socket, CHILD_SOCKET) < 0)
		_exit(1);
	closefrom(CHILD_SOCKET + 1);

	FILE *requests = fdopen(CHILD_SOCKET, "r");
	char *uri = NULL;

	for (size_t room = 0; requests && getline(&uri, &room, requests) > 0;) {
		g_autoptr(GHashTable) parameters = mx_http_parameters(g_strchomp(uri));
		g_autofree char *path = g_strndup(uri, strcspn(uri, "?"));
		int status = MHD_HTTP_OK;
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

	if (!worker->answer)
		return 0;
	kill(worker->pid, SIGKILL);
	TEMP_FAILURE_RETRY(waitpid(worker->pid, &status, 0));
	g_source_remove(worker->readable);
	mx_close(&worker->socket);
	g_string_free(g_steal_pointer(&worker->answer), TRUE);
	return status;
}

/* May free @worker. */
static void run_next(MxWorker *worker);

/* Returns the request that was running, which the caller replies to. */
static MxHttpRequest *finish(MxWorker *worker)
{
	g_clear_handle_id(&worker->client_check, g_source_remove);
	return g_steal_pointer(&worker->running);
}

static void fail_running(MxWorker *worker)
{
	int status = stop(worker);

	if (worker->running)
		mx_reply_error(finish(worker), MHD_HTTP_INTERNAL_SERVER_ERROR,
			       "the process that read the experiment ended (%s): "
			       "the experiment is damaged, or too large for the memory",
			       WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "Failed");
}

static void reply_if_whole(MxWorker *worker)
{
	AnswerHead head;

	if (worker->answer->len < sizeof(head))
		return;
	memcpy(&head, worker->answer->str, sizeof(head));
	if (worker->answer->len - sizeof(head) < head.size)
		return;

	g_autoptr(GBytes) all = g_string_free_to_bytes(worker->answer);
	g_autoptr(GBytes) body = g_bytes_new_from_bytes(all, sizeof(head), head.size);

	worker->answer = g_string_new(NULL);
	mx_reply(finish(worker), (int)head.status, MX_TYPE_JSON, body);
}

static gboolean on_readable(int socket, G_GNUC_UNUSED GIOCondition condition, void *context)
{
	MxWorker *worker = context;
	char piece[PIECE_BYTES];
	ssize_t count = TEMP_FAILURE_RETRY(read(socket, piece, sizeof(piece)));

	if (count > 0 && worker->running) {
		g_string_append_len(worker->answer, piece, count);
		reply_if_whole(worker);
	} else {
		fail_running(worker);
	}
	/* Before the reply goes out, so that its reader finds an upload's files gone. */
	run_next(worker);
	return G_SOURCE_CONTINUE;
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
	worker->socket = sockets[0];
	worker->readable = g_unix_fd_add(worker->socket, G_IO_IN, on_readable, worker);
	worker->answer = g_string_new(NULL);
	return true;
}

/* A page gives up its requests when the selection moves on. */
static bool is_abandoned(MxHttpRequest *request)
{
	struct pollfd client = { mx_http_socket(request), POLLRDHUP, 0 };

	return poll(&client, 1, 0) > 0;
}

static gboolean check_client(void *context)
{
	MxWorker *worker = context;

	if (is_abandoned(worker->running))
		fail_running(worker);
	run_next(worker);
	return G_SOURCE_CONTINUE;
}

/* The process has nothing to do but read this. If it has died, on_readable() finds that. */
static void send_request(MxWorker *worker, MxHttpRequest *request)
{
	g_autofree char *line = g_strconcat(mx_http_uri(request), "\n", NULL);

	worker->running = request;
	worker->client_check = g_timeout_add_seconds(CLIENT_CHECK_SECONDS, check_client, worker);
	mx_write_all(worker->socket, line, strlen(line));
}

static void run_next(MxWorker *worker)
{
	while (!worker->running && worker->waiting.length) {
		MxHttpRequest *request = g_queue_pop_head(&worker->waiting);

		if (is_abandoned(request))
			mx_reply_error(request, MHD_HTTP_REQUEST_TIMEOUT, "the client has left");
		else if (worker->answer || start(worker))
			send_request(worker, request);
		else
			mx_reply_error(request, MHD_HTTP_SERVICE_UNAVAILABLE,
				       "cannot start a process: %s", g_strerror(errno));
	}
	if (!worker->running && worker->type->idle)
		worker->type->idle(worker->context);
}

static gboolean on_asked(void *context)
{
	MxWorker *worker = context;

	worker->next = 0;
	run_next(worker);
	return G_SOURCE_REMOVE;
}

MxWorker *mx_worker_new(const MxWorkerType *type, void *context)
{
	return g_memdup2(&(MxWorker){ .type = type, .context = context }, sizeof(MxWorker));
}

void mx_worker_ask(MxWorker *worker, MxHttpRequest *request)
{
	g_queue_push_tail(&worker->waiting, request);
	if (!worker->next)
		worker->next = g_idle_add_full(G_PRIORITY_DEFAULT, on_asked, worker, NULL);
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
	if (worker->running)
		g_queue_push_head(&worker->waiting, finish(worker));
	for (MxHttpRequest *request; (request = g_queue_pop_head(&worker->waiting));)
		mx_reply_error(request, MHD_HTTP_SERVICE_UNAVAILABLE, "mx serve is ending");
	g_clear_handle_id(&worker->next, g_source_remove);
	g_free(worker);
}
