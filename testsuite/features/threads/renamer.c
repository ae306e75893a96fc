/* A worker that takes its name at its start, and then that of each task. */
#define _GNU_SOURCE
#include <pthread.h>

#include "burn.h"

FUNCTION void first_task(void)
{
	pthread_setname_np(pthread_self(), "task-first");
	BURN(0.1);
}

FUNCTION void second_task(void)
{
	pthread_setname_np(pthread_self(), "task-second");
	BURN(0.2);
}

static void *work(void *unused)
{
	first_task();
	second_task();
	first_task();
	return unused;
}

int main(void)
{
	pthread_t worker;

	return pthread_create(&worker, NULL, work, NULL) || pthread_join(worker, NULL);
}
