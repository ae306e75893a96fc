/*
 * Sleeps, blocks on a lock and reads a pipe, and prints how long each took.
 * usage: waiting TIMES MICROSECONDS
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "burn.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int orders[2], answers[2];
static useconds_t length;

FUNCTION void *serve(void *unused)
{
	for (char order; read(orders[0], &order, 1) == 1;) {
		if (order == 'l')
			pthread_mutex_lock(&mutex);
		else
			usleep(length);
		if (write(answers[1], "", 1) != 1)
			break;
		if (order == 'l') {
			usleep(length);
			pthread_mutex_unlock(&mutex);
		}
	}
	return unused;
}

FUNCTION void ask(char order)
{
	if (write(orders[1], &order, 1) != 1 || read(answers[0], &order, 1) != 1)
		abort();
}

FUNCTION void sleeping(void)
{
	usleep(length);
}

FUNCTION void locking(void)
{
	pthread_mutex_lock(&mutex);
	pthread_mutex_unlock(&mutex);
}

FUNCTION void reading(void)
{
	ask('r');
}

static double timed(void (*function)(void))
{
	double start = cpu_seconds(CLOCK_MONOTONIC);

	function();
	return cpu_seconds(CLOCK_MONOTONIC) - start;
}

int main(int argc, char **argv)
{
	if (argc < 3)
		return 2;

	int times = atoi(argv[1]);
	double start = cpu_seconds(CLOCK_MONOTONIC), slept = 0, locked = 0, piped = 0;
	pthread_t server;

	length = atoi(argv[2]);
	if (pipe(orders) || pipe(answers) || pthread_create(&server, NULL, serve, NULL))
		return 1;
	for (int i = 0; i < times; i++) {
		slept += timed(sleeping);
		ask('l');
		locked += timed(locking);
		piped += timed(reading);
	}
	BURN(0.1)
	printf("sleeping %f\nlocking %f\nreading %f\nlife %f\n", slept, locked, piped,
	       cpu_seconds(CLOCK_MONOTONIC) - start);
	return 0;
}
