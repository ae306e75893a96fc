/* Among 100 idle threads, one works for half a millisecond at a time, and then one wakes late. */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <unistd.h>

#include "burn.h"

static sem_t go;

FUNCTION void *late(void *unused)
{
	sem_wait(&go);
	BURN(0.2)
	printf("cpu %.3f\n", cpu_seconds(CLOCK_PROCESS_CPUTIME_ID));
	fflush(stdout);
	_exit(0);
}

FUNCTION void burst(void)
{
	BURN(0.0005)
}

int main(void)
{
	pthread_t thread;

	sem_init(&go, 0, 0);
	for (int i = 0; i < 100; i++)
		pthread_create(&thread, NULL, late, NULL);
	for (int i = 0; i < 400; i++) {
		burst();
		usleep(1000);
	}
	sem_post(&go);
	pause();
}
