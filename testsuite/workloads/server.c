/*
 * A client and a pool of servers that pass requests over a socket. Under `mx collect -y USR1` it
 * serves batches paused and recorded in turn, and prints by how much the recorded ones are slower.
 */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "burn.h"

#define SERVERS 8
#define SWITCHES_A_SECOND 10000
#define REQUESTS 125
#define ROUNDS 41

static int sockets[SERVERS][2];
static long steps = 100000;

FUNCTION void work(void)
{
	for (unsigned long i = 0, sum = 1; i < steps; i++) {
		sum = sum * 31 + i;
		__asm__ volatile("" : "+r"(sum));
	}
}

FUNCTION void *serve(void *ends)
{
	for (char request; read(((int *)ends)[1], &request, 1) == 1;) {
		work();
		if (write(((int *)ends)[1], &request, 1) != 1)
			break;
	}
	return NULL;
}

static double batch(int toggles)
{
	char request = 0;

	if (toggles)
		kill(getppid(), SIGUSR1);
	usleep(10000);

	double start = cpu_seconds(CLOCK_MONOTONIC);

	for (int i = 0; i < REQUESTS; i++)
		if (write(sockets[i % SERVERS][0], &request, 1) != 1 ||
		    read(sockets[i % SERVERS][0], &request, 1) != 1)
			abort();
	return cpu_seconds(CLOCK_MONOTONIC) - start;
}

static long switches(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

static int compare(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

int main(void)
{
	double slowdowns[ROUNDS], seconds = 0;
	pthread_t thread;

	for (int i = 0; i < SERVERS; i++)
		if (socketpair(AF_UNIX, SOCK_STREAM, 0, sockets[i]) ||
		    pthread_create(&thread, NULL, serve, sockets[i]))
			return 1;
	for (int i = 0; i < 8; i++) {
		long first = switches();
		double length = batch(0);

		steps *= (switches() - first) / length / SWITCHES_A_SECOND;
	}

	long before = switches();

	for (int i = 0; i < ROUNDS; i++) {
		double paused = batch(0), recorded = batch(1);

		recorded += batch(0);
		paused += batch(1);
		slowdowns[i] = 100 * recorded / paused - 100;
		seconds += paused + recorded;
	}
	qsort(slowdowns, ROUNDS, sizeof(*slowdowns), compare);
	printf("%f %f\n", slowdowns[ROUNDS / 2], (switches() - before) / seconds);
	return 0;
}
