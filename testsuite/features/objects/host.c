/*
 * Loads, runs and unloads each library in turn. usage: host [-d|-c|-s] (LIBRARY SECONDS)...
 * With an option a library is loaded from a copy that never has a name. -d keeps the copy open, -c
 * closes it, and -s also makes the loader wait before it maps the library's data.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SEGMENT_FLAGS (MAP_PRIVATE | MAP_FIXED | MAP_DENYWRITE)

/* MAP_DENYWRITE has no effect, and without it the call passes the filter. */
static void map_late(int number, siginfo_t *info, void *context)
{
	greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;

	(void)number, (void)info;
	if (registers[REG_RDX] & PROT_WRITE)
		usleep(300000);
	registers[REG_RAX] =
		syscall(SYS_mmap, registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
			SEGMENT_FLAGS & ~MAP_DENYWRITE, registers[REG_R8], registers[REG_R9]);
}

static void slow_loader(void)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 3),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[3])),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SEGMENT_FLAGS, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { sizeof(rules) / sizeof(*rules), rules };

	sigaction(SIGSYS, &(struct sigaction){ .sa_sigaction = map_late, .sa_flags = SA_SIGINFO },
		  NULL);
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
		abort();
}

static void *load_nameless(const char *library, int keeps_open)
{
	char path[64];
	int copy = memfd_create("plugin", 0);

	sendfile(copy, open(library, O_RDONLY), NULL, 1 << 30);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", copy);

	void *handle = dlopen(path, RTLD_NOW);

	if (!keeps_open)
		close(copy);
	return handle;
}

int main(int argc, char **argv)
{
	int option = argc > 1 && *argv[1] == '-' ? argv[1][1] : 0;

	if (option == 's')
		slow_loader();
	for (int i = option ? 2 : 1; i + 1 < argc; i += 2) {
		void *library =
			option ? load_nameless(argv[i], option == 'd') : dlopen(argv[i], RTLD_NOW);
		void (*run)(double) = (void (*)(double))dlsym(library, "run");

		printf("%p\n", (void *)run);
		fflush(stdout);
		run(strtod(argv[i + 1], NULL));
		dlclose(library);
	}
	return 0;
}
