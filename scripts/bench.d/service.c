/* Two clients and their servers, which sort and format numbers for a fixed number of requests. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define PAIRS 2
#define REQUESTS 8000
#define NUMBERS 2000

static int compare(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static void *serve(void *socket)
{
	char text[NUMBERS * 8];
	int numbers[NUMBERS];
	unsigned seed;

	while (read(*(int *)socket, &seed, sizeof(seed)) > 0) {
		size_t length = 0;

		for (int i = 0; i < NUMBERS; i++)
			numbers[i] = rand_r(&seed) % 1000000;
		qsort(numbers, NUMBERS, sizeof(*numbers), compare);
		for (int i = 0; i < NUMBERS; i++)
			length += sprintf(text + length, "%d,", numbers[i]);
		if (write(*(int *)socket, text, length) < 0)
			abort();
	}
	return NULL;
}

static void *ask(void *unused)
{
	char text[NUMBERS * 8];
	pthread_t server;
	int sockets[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, sockets) ||
	    pthread_create(&server, NULL, serve, &sockets[1]))
		abort();
	for (unsigned i = 0; i < REQUESTS; i++)
		if (write(sockets[0], &i, sizeof(i)) < 0 ||
		    read(sockets[0], text, sizeof(text)) <= 0)
			abort();
	close(sockets[0]);
	pthread_join(server, NULL);
	return unused;
}

int main(void)
{
	pthread_t clients[PAIRS];

	for (int i = 0; i < PAIRS; i++)
		pthread_create(&clients[i], NULL, ask, NULL);
	for (int i = 0; i < PAIRS; i++)
		pthread_join(clients[i], NULL);
	return 0;
}
