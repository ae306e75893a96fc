/* Loads one resource: loads cpu|memory|disk|network SECONDS THREADS. `loads hold` keeps memory. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define BLOCK (256 << 10)
#define AREA (32 << 20)
#define HELD (512 << 20)

static atomic_bool done;

static char *touch(size_t size)
{
	char *area = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (area == MAP_FAILED)
		err(1, "mmap");
	for (size_t at = 0; at < size; at += 4096)
		area[at] = 1;
	return area;
}

static void *cpu(void *unused)
{
	while (!done)
		;
	return unused;
}

static void *memory(void *unused)
{
	while (!done)
		munmap(touch(AREA), AREA);
	return unused;
}

static void *disk(void *unused)
{
	int file = open("scratch", O_WRONLY | O_CREAT | O_DIRECT, 0600);
	const char *area = touch(AREA / 8);

	for (off_t at = 0; !done; at = (at + AREA / 8) % AREA)
		if (pwrite(file, area, AREA / 8, at) < 0)
			err(1, "pwrite");
	return unused;
}

static void *drain(void *listener)
{
	int peer = accept(*(int *)listener, NULL, NULL);
	char *block = touch(BLOCK);

	while (read(peer, block, BLOCK) > 0)
		;
	return NULL;
}

static void *network(void *unused)
{
	struct sockaddr_in address = { AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
	socklen_t size = sizeof(address);
	int listener = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
	const char *block = touch(BLOCK);
	pthread_t reader;

	if (bind(listener, &address, size) || listen(listener, 1) ||
	    getsockname(listener, &address, &size) || connect(client, &address, size))
		err(1, "loopback");
	pthread_create(&reader, NULL, drain, &listener);
	while (!done && write(client, block, BLOCK) > 0)
		;
	close(client);
	pthread_join(reader, NULL);
	return unused;
}

int main(int argc, char **argv)
{
	if (argc < 4) {
		touch(HELD);
		return raise(SIGSTOP);
	}
	void *(*load)(void *) = !strcmp(argv[1], "cpu")      ? cpu
				: !strcmp(argv[1], "memory") ? memory
				: !strcmp(argv[1], "disk")   ? disk
							     : network;
	int count = atoi(argv[3]);
	pthread_t threads[count];

	for (int i = 0; i < count; i++)
		pthread_create(&threads[i], NULL, load, NULL);
	usleep((useconds_t)(atof(argv[2]) * 1e6));
	done = 1;
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
