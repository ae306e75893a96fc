/* The main thread exits, and another works at the bottom of a deep stack. usage: headless SECONDS
 */
#include <pthread.h>
#include <stdlib.h>

#include "burn.h"

static double seconds;

FUNCTION void descend(int depth)
{
	volatile char room[200];

	room[0] = 0;
	if (depth > room[0])
		descend(depth - 1);
	else
		BURN(seconds)
}

FUNCTION void *survivor(void *unused)
{
	descend(500);
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	seconds = argc > 1 ? strtod(argv[1], NULL) : 1;
	pthread_create(&thread, NULL, survivor, NULL);
	pthread_exit(NULL);
}
