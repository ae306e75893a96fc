/* Takes known numbers of page faults and context switches, in two threads and a child. */
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGE 4096
#define BATCH 200
#define KEEP __attribute__((noinline, noclone))

static struct rusage usage_of(int who)
{
	struct rusage usage;

	getrusage(who, &usage);
	return usage;
}

/* The naps give a recorder on a busy machine its turn. */
static void touch(int pages)
{
	for (; pages > 0; pages -= BATCH) {
		volatile char *memory = mmap(NULL, (size_t)BATCH * PAGE, PROT_READ | PROT_WRITE,
					     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		for (size_t i = 0; i < BATCH; i++)
			memory[i * PAGE] = 1;
		munmap((void *)memory, (size_t)BATCH * PAGE);
		usleep(1000);
	}
}

static KEEP void in_main(void)
{
	touch(20000);
}

static KEEP void *in_thread(void *unused)
{
	touch(10000);
	return unused;
}

static KEEP void in_child(void)
{
	touch(16000);
}

static long switches(void)
{
	struct rusage usage = usage_of(RUSAGE_SELF);

	return usage.ru_nvcsw + usage.ru_nivcsw;
}

static KEEP void napping(void)
{
	for (int i = 0; i < 400; i++)
		usleep(300);
}

int main(void)
{
	pthread_t thread;

	if (fork() == 0) {
		in_child();
		_exit(0);
	}
	pthread_create(&thread, NULL, in_thread, NULL);
	in_main();
	pthread_join(thread, NULL);
	wait(NULL);

	long before = switches();

	napping();
	printf("napping %ld\n", switches() - before);
	printf("faults %ld\n",
	       usage_of(RUSAGE_SELF).ru_minflt + usage_of(RUSAGE_CHILDREN).ru_minflt);
	return 0;
}
