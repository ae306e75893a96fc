/*
 * Calls the API as told, and prints what the calls returned. usage: steps STEP...
 * A step is pause, resume, mark=TEXT, seen, unseen, threads, flood, daemon, stop, continue or kill.
 */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <mx.h>

#include "burn.h"

FUNCTION void seen(void)
{
	BURN(0.1);
}

FUNCTION void unseen(void)
{
	BURN(0.05);
}

static void *mark_often(void *text)
{
	for (int i = 0; i < 100; i++)
		if (!mx_mark(text) || (i % 25 == 0 && !mx_resume()))
			abort();
	return NULL;
}

static void mark_in_threads(void)
{
	pthread_t threads[4];

	for (int i = 0; i < 4; i++)
		pthread_create(&threads[i], NULL, mark_often, "thread");
	for (int i = 0; i < 4; i++)
		pthread_join(threads[i], NULL);
}

static void flood(void)
{
	char text[5000] = "";
	int taken = 0;

	memset(text, 'x', sizeof(text) - 1);
	while (taken < 1000 && mx_mark(text))
		taken++;
	printf("flood %d\n", taken);
}

static void become_orphan(void)
{
	pid_t parent = getpid();

	if (fork())
		_exit(0);
	while (getppid() == parent)
		usleep(1000);
}

static void take_step(const char *step, pid_t recorder)
{
	errno = 0;
	if (!strcmp(step, "pause"))
		printf("pause %d\n", mx_pause());
	else if (!strcmp(step, "resume"))
		printf("resume %d\n", mx_resume());
	else if (!strncmp(step, "mark=", 5))
		printf("mark %d\n", mx_mark(step + 5));
	if (errno)
		abort();
	if (!strcmp(step, "seen"))
		seen();
	else if (!strcmp(step, "unseen"))
		unseen();
	else if (!strcmp(step, "threads"))
		mark_in_threads();
	else if (!strcmp(step, "flood"))
		flood();
	else if (!strcmp(step, "daemon"))
		become_orphan();
	else if (!strcmp(step, "stop"))
		kill(recorder, SIGSTOP);
	else if (!strcmp(step, "continue"))
		kill(recorder, SIGCONT);
	else if (!strcmp(step, "kill"))
		kill(recorder, SIGKILL);
}

int main(int argc, char **argv)
{
	pid_t recorder = getppid();

	setvbuf(stdout, NULL, _IONBF, 0);
	for (int i = 1; i < argc; i++)
		take_step(argv[i], recorder);
	return 0;
}
