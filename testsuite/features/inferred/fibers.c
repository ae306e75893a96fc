/* Works in a fiber of makecontext, and in one whose first function has 0 to return to. */
#include <stdlib.h>
#include <ucontext.h>

#include "burn.h"

static ucontext_t scheduler, fiber;
static char stack[1 << 16] __attribute__((aligned(16)));

FUNCTION void work(void){ BURN(0.15) }

FUNCTION void in_context(void)
{
	work();
	for (;;)
		swapcontext(&fiber, &scheduler);
}

FUNCTION void on_bare_stack(void)
{
	work();
	_Exit(0);
}

int main(void)
{
	getcontext(&fiber);
	fiber.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
	fiber.uc_link = &scheduler;
	makecontext(&fiber, in_context, 0);
	while (cpu_seconds(CLOCK_THREAD_CPUTIME_ID) < 0.4)
		for (int i = 0; i < 100; i++)
			swapcontext(&scheduler, &fiber);
	__asm__ volatile("mov %0, %%rsp; push $0; jmp *%1"
			 :
			 : "r"(stack + sizeof(stack)), "r"(on_bare_stack));
	return 1;
}
