/* Two threads work, say so, wait for a line of input each, and work again in another function. */
#include <pthread.h>
#include <unistd.h>

#include "burn.h"

FUNCTION void before_gate(void){ BURN(0.1) }

FUNCTION void after_gate(void)
{
	BURN(0.2)
}

static void *work(void *unused)
{
	char line;

	before_gate();
	if (write(STDOUT_FILENO, "\n", 1) == 1 && read(STDIN_FILENO, &line, 1) == 1)
		after_gate();
	return unused;
}

int main(void)
{
	pthread_t thread;

	return pthread_create(&thread, NULL, work, NULL) || work(NULL) ||
	       pthread_join(thread, NULL);
}
