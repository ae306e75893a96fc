/* Allocates, leaks, reads and writes known amounts. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static void *volatile block;
static char buffer[100000];

__attribute__((noinline)) static void keep(void)
{
	for (volatile int i = 0; i < 10; i++)
		block = malloc(1000);
}

__attribute__((noinline)) static void churn(void)
{
	for (volatile int i = 0; i < 100; i++) {
		block = malloc(50000);
		free(block);
	}
}

__attribute__((noinline)) static int copy(int fd)
{
	return write(fd, buffer, sizeof(buffer)) < 0 || pread(fd, buffer, 100, 0) < 0;
}

int main(void)
{
	int fd = open("data", O_CREAT | O_RDWR, 0600);

	keep();
	churn();
	return copy(fd) || close(fd) || open("missing", O_RDONLY) >= 0;
}
