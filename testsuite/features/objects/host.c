/* Loads, runs and unloads each library in turn. usage: host [-d] (LIBRARY SECONDS)...
 * With -d a library is loaded from a copy that never has a name. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>

static void *load_nameless(const char *library)
{
	char path[64];
	int copy = memfd_create("plugin", 0);

	sendfile(copy, open(library, O_RDONLY), NULL, 1 << 30);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", copy);
	return dlopen(path, RTLD_NOW);
}

int main(int argc, char **argv)
{
	int nameless = argc > 1 && !strcmp(argv[1], "-d");

	for (int i = 1 + nameless; i + 1 < argc; i += 2) {
		void *library = nameless ? load_nameless(argv[i]) : dlopen(argv[i], RTLD_NOW);
		void (*run)(double) = (void (*)(double))dlsym(library, "run");

		printf("%p\n", (void *)run);
		run(strtod(argv[i + 1], NULL));
		dlclose(library);
	}
	return 0;
}
