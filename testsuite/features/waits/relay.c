/* The main thread waits for a worker, which first waits for a feeder. A bystander is busy too. */
#define _GNU_SOURCE
#include <pthread.h>
#include <time.h>
#include <unistd.h>

static int ends[2];

static inline __attribute__((always_inline)) void spin(long milliseconds)
{
	struct timespec used;

	do {
		for (volatile int i = 0; i < 100000; i++)
			;
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	} while (used.tv_nsec < milliseconds * 1000000);
}

static void *feed(void *unused)
{
	pthread_setname_np(pthread_self(), "feeder");
	spin(200);
	usleep(100000);
	return write(ends[1], "", 1) == 1 ? unused : ends;
}

static void *work(void *unused)
{
	char byte;

	pthread_setname_np(pthread_self(), "worker");
	if (read(ends[0], &byte, 1) == 1)
		spin(100);
	return unused;
}

static void *stand_by(void *unused)
{
	pthread_setname_np(pthread_self(), "bystander");
	spin(50);
	pause();
	return unused;
}

int main(void)
{
	pthread_t worker, other;

	return pipe(ends) || pthread_create(&worker, NULL, work, NULL) ||
	       pthread_create(&other, NULL, stand_by, NULL) ||
	       pthread_create(&other, NULL, feed, NULL) || pthread_join(worker, NULL);
}
