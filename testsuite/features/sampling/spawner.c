/* Does the same work twice: alone, and then starting a thread or a process after each piece. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

#define PIECES 2500

#define WORKER(name)                                                                               \
	FUNCTION double name(void)                                                                 \
	{                                                                                          \
		double start = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);                               \
                                                                                                   \
		for (volatile int i = 0; i < 400000; i++)                                          \
			continue;                                                                  \
		return cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - start;                               \
	}
WORKER(alone)
WORKER(between)

static void *idle(void *unused)
{
	return unused;
}

int main(int argc, char **argv)
{
	double first = 0, second = 0;
	pthread_t thread;

	for (int i = 0; i < PIECES; i++)
		first += alone();
	for (int i = 0; i < PIECES; i++) {
		second += between();
		if (strcmp(argv[argc - 1], "fork") != 0) {
			pthread_create(&thread, NULL, idle, NULL);
			pthread_join(thread, NULL);
		} else if (fork()) {
			wait(NULL);
		} else {
			_exit(0);
		}
	}
	printf("alone %f\nbetween %f\n", first, second);
	return 0;
}
