/* Prints its pid, and works in two threads until its input ends. Then it prints its CPU time. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "burn.h"

FUNCTION void *work(void *unused)
{
	for (;;) {
		char *volatile block = malloc(100);

		BURN(0.002)
		free(block);
		usleep(500);
	}
	return unused;
}

int main(void)
{
	pthread_t thread;

	printf("pid %d\n", getpid());
	fflush(stdout);
	for (int i = 0; i < 2; i++)
		pthread_create(&thread, NULL, work, NULL);
	getchar();
	printf("cpu %.4f\n", cpu_seconds(CLOCK_PROCESS_CPUTIME_ID));
	return 3;
}
