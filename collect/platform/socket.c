#include "collect/platform/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "collect/system/sysfs.h"
#include "common/base/error.h"
#include "common/base/file.h"

#define LOCK_NAME "lock"
#define SOCKET_NAME "socket"
#define MAX_MESSAGE_BYTES 8192
#define CLIENT_PATIENCE_SECONDS 60
#define RECORDER_PATIENCE_SECONDS 5

static bool is_own(const char *path)
{
	struct stat status;

	return path && g_path_is_absolute(path) && stat(path, &status) == 0 &&
	       status.st_uid == geteuid() && access(path, W_OK) == 0;
}

/*
 * Not XDG_RUNTIME_DIR, which goes at logout and which cron lacks. Under sudo, HOME may be another
 * user's. The hosts of a cluster share a home.
 */
static char *choose_directory(void)
{
	g_autofree char *name = g_strconcat("platform-", g_get_host_name(), NULL);

	g_strdelimit(name, "/", '_');
	if (is_own(getenv("XDG_STATE_HOME")))
		return g_build_filename(getenv("XDG_STATE_HOME"), "mx", name, NULL);
	if (is_own(g_get_home_dir()))
		return g_build_filename(g_get_home_dir(), ".local/state/mx", name, NULL);
	return g_strdup_printf("%s/mx-%u-%s", g_get_tmp_dir(), geteuid(), name);
}

/* All later steps go through the descriptor, so what was checked is what is used. */
static int open_directory(bool make, GError **error)
{
	g_autofree char *path = choose_directory();
	mx_autofd int fd = -1;
	struct stat status;

	if (!make || g_mkdir_with_parents(path, 0700) == 0)
		fd = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	if (fd < 0 || fstat(fd, &status) < 0) {
		mx_fail_errno(error, "cannot keep the recorder's state in %s", path);
		return -1;
	}
	if (S_ISDIR(status.st_mode) && status.st_uid == geteuid() && !(status.st_mode & 022))
		return g_steal_fd(&fd);
	mx_fail(error, MX_ERROR_USAGE,
		"%s is not a directory that only this user can write; remove it, or set "
		"XDG_STATE_HOME",
		path);
	return -1;
}

/* The directory's own path may be too long for an address. */
static struct sockaddr_un find_address(int directory)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	g_snprintf(address.sun_path, sizeof(address.sun_path), "/proc/self/fd/%d/" SOCKET_NAME,
		   directory);
	return address;
}

static bool refuse_second(int lock, GError **error)
{
	g_autoptr(GString) signature = g_string_new(NULL);

	mx_sys_reread(lock, signature);
	return mx_fail(error, MX_ERROR_USAGE,
		       "a platform recording is already running%s; 'mx platform stop' ends it",
		       signature->str);
}

bool mx_daemon_socket_claim(MxDaemonSocket *endpoint, GError **error)
{
	mx_autofd int directory = open_directory(true, error);
	struct sockaddr_un address = find_address(directory);

	*endpoint = (MxDaemonSocket){ -1, -1 };
	if (directory < 0)
		return false;
	endpoint->lock =
		openat(directory, LOCK_NAME, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	if (endpoint->lock < 0 || flock(endpoint->lock, LOCK_EX | LOCK_NB) < 0 ||
	    ftruncate(endpoint->lock, 0) < 0)
		return errno == EWOULDBLOCK
			       ? refuse_second(endpoint->lock, error)
			       : mx_fail_errno(error, "cannot lock the recorder's state");
	unlinkat(directory, SOCKET_NAME, 0);
	endpoint->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (endpoint->listener < 0 ||
	    bind(endpoint->listener, (struct sockaddr *)&address, sizeof(address)) < 0 ||
	    listen(endpoint->listener, SOMAXCONN) < 0)
		return mx_fail_errno(error, "cannot make the recorder's socket");
	return true;
}

void mx_daemon_socket_set_owner(const MxDaemonSocket *endpoint, const char *experiment)
{
	dprintf(endpoint->lock, " as process %d, into %s", getpid(), experiment);
}

/* False unless the other end is this user's. */
static bool prepare_connection(int connection, time_t patience)
{
	struct timeval limit = { patience, 0 };
	struct ucred peer;

	setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit));
	return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer,
			  &(socklen_t){ sizeof(peer) }) == 0 &&
	       peer.uid == geteuid();
}

static bool send_message(int connection, char kind, const char *text)
{
	g_autofree char *message = g_strdup_printf("%c%s", kind, text);

	return send(connection, message, strlen(message), MSG_NOSIGNAL) > 0;
}

static char *receive_message(int connection)
{
	char message[MAX_MESSAGE_BYTES];
	ssize_t size = TEMP_FAILURE_RETRY(recv(connection, message, sizeof(message), 0));

	if (!size)
		errno = ECONNRESET;
	return size > 0 && *message ? g_strndup(message, size) : NULL;
}

int mx_daemon_socket_accept(const MxDaemonSocket *endpoint, char **request)
{
	mx_autofd int connection = accept4(endpoint->listener, NULL, NULL, SOCK_CLOEXEC);

	if (connection < 0 || !prepare_connection(connection, RECORDER_PATIENCE_SECONDS))
		return -1;
	*request = receive_message(connection);
	return *request ? g_steal_fd(&connection) : -1;
}

void mx_daemon_socket_answer(int connection, const char *text, const GError *failure)
{
	send_message(connection, failure ? '-' : '+', failure ? failure->message : text);
}

void mx_daemon_socket_clear(MxDaemonSocket *endpoint)
{
	mx_close(&endpoint->listener);
	mx_close(&endpoint->lock);
}

static char *fail_to_reach(GError **error)
{
	if (errno == ENOENT || errno == ECONNREFUSED || errno == ECONNRESET || errno == EPIPE)
		mx_fail(error, MX_ERROR_USAGE,
			"no platform recording is running; 'mx platform start' begins one");
	else if (errno == EAGAIN)
		mx_fail(error, MX_ERROR_USAGE,
			"the platform recorder is stopped or does not answer");
	else
		mx_fail_errno(error, "cannot reach the platform recorder");
	return NULL;
}

char *mx_daemon_socket_ask(char kind, const char *text, GError **error)
{
	g_autoptr(GError) problem = NULL;
	mx_autofd int directory = open_directory(false, &problem);

	if (g_error_matches(problem, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
		errno = ENOENT;
		return fail_to_reach(error);
	}
	if (problem) {
		g_propagate_error(error, g_steal_pointer(&problem));
		return NULL;
	}
	struct sockaddr_un address = find_address(directory);
	mx_autofd int connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);

	if (connection < 0 || connect(connection, (struct sockaddr *)&address, sizeof(address)) < 0)
		return fail_to_reach(error);
	if (!prepare_connection(connection, CLIENT_PATIENCE_SECONDS)) {
		mx_fail(error, MX_ERROR_USAGE, "the platform recorder is another user's");
		return NULL;
	}
	g_autofree char *answer =
		send_message(connection, kind, text) ? receive_message(connection) : NULL;

	if (!answer)
		return fail_to_reach(error);
	if (*answer == '+')
		return g_strdup(answer + 1);
	mx_fail(error, MX_ERROR_USAGE, "%s", answer + 1);
	return NULL;
}
