/* usage: peak MIB...: has that much resident for a moment, in turn and 0.3 s apart. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		size_t size = strtoul(argv[i], NULL, 10) << 20;

		usleep(300000);
		munmap(mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0),
		       size);
	}
	return 0;
}
