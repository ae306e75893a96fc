/* Among COUNT idle threads, one spins under a deep stack. usage: crowd COUNT */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "burn.h"

static void *idle(void *unused)
{
	pause();
	return unused;
}

FUNCTION int descend(int depth)
{
	volatile char room[400] = { 0 };

	if (depth)
		return descend(depth - 1) + room[0];
	puts("ready");
	fflush(stdout);
	BURN(600)
	return 0;
}

FUNCTION void *busy(void *unused)
{
	exit(descend(200));
	return unused;
}

int main(int argc, char **argv)
{
	pthread_attr_t small;
	pthread_t thread;

	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 256 << 10);
	for (long i = strtol(argv[argc - 1], NULL, 10); i >= 0; i--)
		pthread_create(&thread, &small, i ? idle : busy, NULL);
	pause();
}
