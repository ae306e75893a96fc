/*
 * Among 100 idle threads, one works for half a millisecond at a time, and then one wakes late and
 * works as long in one piece. usage: bursts SECONDS
 */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "burn.h"

static sem_t go;
static double seconds;

FUNCTION void *late(void *unused)
{
	sem_wait(&go);
	BURN(seconds)
	printf("cpu %.3f\n", cpu_seconds(CLOCK_PROCESS_CPUTIME_ID));
	fflush(stdout);
	_exit(0);
}

FUNCTION void burst(void)
{
	BURN(0.0005)
}

int main(int argc, char **argv)
{
	pthread_t thread;

	seconds = strtod(argv[argc - 1], NULL);
	sem_init(&go, 0, 0);
	for (int i = 0; i < 100; i++)
		pthread_create(&thread, NULL, late, NULL);
	while (cpu_seconds(CLOCK_THREAD_CPUTIME_ID) < seconds) {
		burst();
		usleep(1000);
	}
	sem_post(&go);
	pause();
}
