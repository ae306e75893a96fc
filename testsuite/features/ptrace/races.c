/*
 * Does over and over what a ptrace stop could get in the way of, and prints "ok" if nothing did.
 * usage: races NAME SECONDS
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

#define CHECK(condition)                                                                           \
	if (!(condition)) {                                                                        \
		printf("line %d: not %s (%s)\n", __LINE__, #condition, strerror(errno));           \
		exit(1);                                                                           \
	}

static char **arguments;
static double length;

static void work(double seconds)
{
	double end = cpu_seconds(CLOCK_THREAD_CPUTIME_ID) + seconds;

	while (cpu_seconds(CLOCK_THREAD_CPUTIME_ID) < end)
		for (volatile int i = 0; i < 50000; i++)
			continue;
}

static bool has_time(void)
{
	return cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) < length;
}

static void *spin(void *unused)
{
	for (;;)
		work(1);
	return unused;
}

static void start(void *(*function)(void *), void *argument)
{
	pthread_t thread;

	CHECK(!pthread_create(&thread, NULL, function, argument))
}

/* The kernel restarts none of these by itself. */
static void waits(void)
{
	struct timespec pause = { 0, 20000 };
	int epoll = epoll_create1(0);
	struct epoll_event event;
	sigset_t set;

	sigemptyset(&set);
	while (has_time()) {
		work(0.00005);
		CHECK(epoll_pwait2(epoll, &event, 1, &pause, NULL) == 0)
		work(0.00005);
		CHECK(sigtimedwait(&set, NULL, &pause) < 0 && errno == EAGAIN)
	}
}

static unsigned char block[1 << 20];

static void *read_blocks(void *fd)
{
	unsigned char piece[1 << 16];
	ssize_t size;

	for (size_t at = 0; (size = read(*(int *)fd, piece, sizeof(piece))) > 0; at += size)
		for (ssize_t i = 0; i < size; i += 509)
			CHECK(piece[i] == block[(at + i) % sizeof(block)])
	return NULL;
}

static void writes(void)
{
	static int pipe_ends[2], sockets[2];

	for (size_t i = 0; i < sizeof(block); i++)
		block[i] = random();
	CHECK(!pipe(pipe_ends) && !socketpair(AF_UNIX, SOCK_STREAM, 0, sockets))
	start(read_blocks, &pipe_ends[0]);
	start(read_blocks, &sockets[0]);
	while (has_time()) {
		work(0.003);
		CHECK(write(pipe_ends[1], block, sizeof(block)) == sizeof(block))
		CHECK(send(sockets[1], block, sizeof(block), 0) == sizeof(block))
	}
}

static void reads(void)
{
	int zero = open("/dev/zero", O_RDONLY), noise = open("/dev/urandom", O_RDONLY);

	int copy = memfd_create("copy", 0), source = memfd_create("source", 0);

	CHECK(write(source, block, sizeof(block)) == sizeof(block))
	while (has_time()) {
		work(0.001);
		CHECK(readv(zero, &(struct iovec){ block, sizeof(block) }, 1) == sizeof(block))
		CHECK(copy_file_range(source, &(off_t){ 0 }, copy, &(off_t){ 0 }, sizeof(block),
				      0) == sizeof(block))
		CHECK(read(zero, block, sizeof(block)) == sizeof(block))
		CHECK(read(noise, block, 1 << 17) == 1 << 17)
		CHECK(getrandom(block, 1 << 17, 0) == 1 << 17)
	}
}

static volatile sig_atomic_t received;

static void receive(int number, siginfo_t *info, void *context)
{
	CHECK(info->si_pid == getpid() && info->si_value.sival_int == received++)
}

static void *interrupt(void *main_thread)
{
	for (;; usleep(100))
		pthread_kill(*(pthread_t *)main_thread, SIGUSR1);
}

static void ignore(int number)
{
}

static void signals(void)
{
	static pthread_t self;
	int epoll = epoll_create1(0), sent = 0;
	struct epoll_event event;

	sigaction(SIGRTMIN, &(struct sigaction){ .sa_sigaction = receive, .sa_flags = SA_SIGINFO },
		  NULL);
	while (has_time())
		CHECK(!sigqueue(getpid(), SIGRTMIN, (union sigval){ .sival_int = sent++ }) &&
		      received == sent)
	self = pthread_self();
	signal(SIGUSR1, ignore);
	start(interrupt, &self);
	for (int i = 0; i < 20000 * length; i++) {
		work(0.00005);
		CHECK(epoll_wait(epoll, &event, 1, -1) < 0 && errno == EINTR)
	}
}

static void children(void)
{
	int status;

	for (int i = 0; i < 30; i++) {
		pid_t child = i % 2 ? vfork() : fork();

		if (child == 0) {
			work(length / 30);
			_exit(i);
		}
		CHECK(wait(&status) == child && WIFEXITED(status) && WEXITSTATUS(status) == i)
	}
}

static void jobs(void)
{
	pid_t child = fork();
	int status;

	if (child == 0) {
		start(spin, NULL);
		spin(NULL);
	}
	for (int i = 0; i < 300 * length; i++) {
		usleep(2000);
		kill(child, SIGSTOP);
		CHECK(waitpid(child, &status, WUNTRACED | WCONTINUED) == child &&
		      WIFSTOPPED(status))
		usleep(500);
		kill(child, SIGCONT);
		CHECK(waitpid(child, &status, WUNTRACED | WCONTINUED) == child &&
		      WIFCONTINUED(status))
	}
	kill(child, SIGTERM);
	CHECK(wait(&status) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM)
}

static void *exec_next(void *unused)
{
	work(0.006);
	execv("/proc/self/exe", arguments);
	CHECK(false)
}

static void execs(void)
{
	if (!has_time())
		return;
	start(spin, NULL);
	start(spin, NULL);
	start(exec_next, NULL);
	spin(NULL);
}

static void *outlive(void *unused)
{
	work(length);
	exit(puts("ok") < 0);
}

static void headless(void)
{
	start(outlive, NULL);
	work(0.02);
	pthread_exit(NULL);
}

/* A thread can have one tracer only. */
static void debugged(void)
{
	pid_t child = fork();
	int status;

	if (child == 0) {
		while (ptrace(PTRACE_TRACEME, 0, NULL, NULL) < 0)
			continue;
		work(length);
		_exit(0);
	}
	CHECK(wait(&status) == child && status == 0)
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} races[] = {
		{ "waits", waits },     { "reads", reads },       { "writes", writes },
		{ "signals", signals }, { "children", children }, { "jobs", jobs },
		{ "execs", execs },     { "headless", headless }, { "debugged", debugged },
	};

	if (argc < 3)
		return 2;
	arguments = argv;
	length = strtod(argv[2], NULL);
	for (size_t i = 0; i < sizeof(races) / sizeof(*races); i++) {
		if (strcmp(argv[1], races[i].name) == 0) {
			races[i].run();
			return puts("ok") < 0;
		}
	}
	return 2;
}
