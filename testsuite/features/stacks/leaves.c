/* Spends its time in places that are hard to walk from. usage: leaves PLACE */
#define _GNU_SOURCE
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

#define FOR_A_WHILE                                                                                \
	while (cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) < 0.3)                                        \
		for (int i = 0; i < 1000; i++)

void empty(void);
void spin_without_cfi(long rounds);

FUNCTION void in_plt(void)
{
	FOR_A_WHILE for (int j = 0; j < 100; j++) empty();
}

FUNCTION void in_vdso(void)
{
	FOR_A_WHILE cpu_seconds(CLOCK_MONOTONIC);
}

FUNCTION void in_vfork(void)
{
	for (int i = 0; i < 1500; i++) {
		if (vfork() == 0) /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
			_exit(0);
		wait(NULL);
	}
}

FUNCTION void handler(int signal){ BURN(signal ? 0.3 : 0) }

FUNCTION void in_handler(void)
{
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_ONSTACK },
		  NULL);
	raise(SIGUSR1);
}

FUNCTION void in_alternate_stack(void)
{
	static char room[1 << 16];

	sigaltstack(&(stack_t){ .ss_sp = room, .ss_size = sizeof(room) }, NULL);
	in_handler();
}

FUNCTION void in_frame_pointers(void)
{
	FOR_A_WHILE spin_without_cfi(10000);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} places[] = {
		{ "plt", in_plt },
		{ "vdso", in_vdso },
		{ "vfork", in_vfork },
		{ "handler", in_handler },
		{ "alternate_stack", in_alternate_stack },
		{ "frame_pointers", in_frame_pointers },
	};

	for (size_t i = 0; argc > 1 && i < sizeof(places) / sizeof(*places); i++)
		if (!strcmp(argv[1], places[i].name))
			places[i].run();
	return 0;
}
