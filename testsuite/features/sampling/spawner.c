/*
 * Does the same work twice: alone, and then starting a thread or a process after each piece. Prints
 * the share of the second. usage: spawner thread|fork SECONDS
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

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

	if (argc < 3)
		return 2;
	while (first < strtod(argv[2], NULL))
		first += alone();
	while (second < first) {
		second += between();
		if (strcmp(argv[1], "fork") != 0) {
			pthread_create(&thread, NULL, idle, NULL);
			pthread_join(thread, NULL);
		} else if (fork()) {
			wait(NULL);
		} else {
			_exit(0);
		}
	}
	printf("share %f\n", 100 * second / (first + second));
	return 0;
}
