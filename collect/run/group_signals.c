#include "collect/run/group_signals.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/system/proc.h"

#define PATIENCE_MICROSECONDS 200000

G_GNUC_NORETURN static void answer_questions(int socket, size_t command_size)
{
	sigset_t set;
	int signal;

	/* A pkill that is meant for mx must not match it. */
	prctl(PR_SET_NAME, "signal-witness");
	memset(program_invocation_name, 0, command_size);
	dup2(socket, STDIN_FILENO);
	closefrom(STDIN_FILENO + 1);
	while (recv(STDIN_FILENO, &signal, sizeof(signal), 0) == sizeof(signal)) {
		sigemptyset(&set);
		sigaddset(&set, signal);
		if (sigtimedwait(&set, NULL, &(struct timespec){ 0 }) != signal)
			signal = -signal;
		send(STDIN_FILENO, &signal, sizeof(signal), MSG_NOSIGNAL);
	}
	_exit(0);
}

int mx_group_listener_start(void)
{
	size_t command_size = 0;
	int ends[2];

	g_free(mx_proc_read(getpid(), "cmdline", &command_size));
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0)
		return -1;

	pid_t middle = fork();

	/* As a grandchild, it leaves the program the only child of mx. */
	if (middle == 0) {
		if (fork() == 0)
			answer_questions(ends[1], command_size);
		_exit(0);
	}
	if (middle > 0)
		waitpid(middle, NULL, 0);
	close(ends[1]);
	setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO,
		   &(struct timeval){ .tv_usec = PATIENCE_MICROSECONDS }, sizeof(struct timeval));
	return ends[0];
}

/* The kernel signals a group's newest members first, so the listener has it before mx does. */
bool mx_group_listener_saw(int group_listener, int signal)
{
	int answer = 0;

	if (send(group_listener, &signal, sizeof(signal), MSG_NOSIGNAL | MSG_DONTWAIT) < 0)
		return false;
	/* Answers that came too late for earlier questions are passed over. */
	while (abs(answer) != signal)
		if (recv(group_listener, &answer, sizeof(answer), 0) != sizeof(answer))
			return false;
	return answer > 0;
}
