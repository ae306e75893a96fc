/* Allocates, leaks, reads, writes and waits by known amounts: known MODE. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "mx.h"

#define KEEP __attribute__((noipa))
#define CHECK(condition) ((condition) ? (void)0 : abort())
#define THREADS 4
#define BLOCKS 20000

static void *volatile sink;
static volatile size_t too_much = -1, hundred = 100;
static void *_Atomic handed[64];
static char buffer[4096];

/* Any thread may free a block, and any may get its address next. */
static KEEP void hand_around(void)
{
	for (int i = 0; i < BLOCKS; i++)
		free(__atomic_exchange_n(&handed[i % 64], malloc(24), __ATOMIC_SEQ_CST));
}

static KEEP void leak(int count, size_t size)
{
	while (count--)
		sink = malloc(size);
}

/* 9 blocks of 1,700 bytes in all, of which one of 300 stays. */
static KEEP void use_family(void)
{
	void *block;

	free(sink = calloc(10, 10));
	free(sink = aligned_alloc(64, 128));
	free(sink = memalign(64, 72));
	free(sink = valloc(100));
	CHECK(!posix_memalign(&block, 64, 200));
	block = reallocarray(block, 40, 10);
	CHECK(!(sink = realloc(block, 0)));
	free(sink = pvalloc(300));
	block = realloc(sink = realloc(NULL, 100), 300);
	CHECK(!(sink = realloc(block, too_much)) && !(sink = malloc(too_much)) && errno == ENOMEM);
}

static KEEP void descend(int depth)
{
	if (depth)
		descend(depth - 1);
	else
		leak(1, 7);
	sink = NULL;
}

static KEEP void reach_peak(void)
{
	free(sink = malloc(50000000));
}

static KEEP void *in_thread(void *unused)
{
	hand_around();
	leak(10, 100);
	return unused;
}

static KEEP void in_child(void *inherited)
{
	free(inherited);
	leak(3, 1000);
	raise(SIGKILL);
}

static KEEP void before_exec(char *program)
{
	leak(2, 50);
	execl(program, program, "once", NULL);
}

static KEEP void after_exec(void)
{
	leak(5, 11);
}

static void run_threads(void *(*function)(void *))
{
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, function, NULL);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

static void use_heap(char *program)
{
	run_threads(in_thread);
	for (int i = 0; i < 64; i++)
		free(handed[i]);
	use_family();
	reach_peak();
	descend(1000);
	if (!fork())
		in_child(sink = malloc(1));
	if (!fork())
		before_exec(program);
	while (wait(NULL) > 0)
		continue;
}

static KEEP void *write_plain(void *unused)
{
	int fd = open("plain", O_WRONLY | O_CREAT | O_APPEND, 0644);

	for (int i = 0; i < 100; i++)
		CHECK(write(fd, buffer, 10) == 10);
	CHECK(writev(fd, (struct iovec[]){ { buffer, 200 }, { buffer, 300 } }, 2) == 500);
	close(fd);
	return unused;
}

static KEEP void read_plain(void)
{
	char part[100];
	int fd = open64("plain", O_RDONLY | (int)(hundred - 100));

	CHECK(read(fd, part, hundred) == 100 && pread64(fd, part, hundred, 5950) == 50);
	close(fd);
}

static KEEP void use_stdio(void)
{
	FILE *file = fopen("stream", "w+");

	for (int i = 0; i < 1000; i++)
		fprintf(file, "%9d\n", i);
	fclose(file);
	file = fopen("stream", "r");
	while (getc_unlocked(file) != EOF)
		continue;
	fclose(file);
}

/* Behind the library's back, the number gets another file. */
static KEEP void copy(void)
{
	int in = open("plain", O_RDONLY), out = open("unused", O_WRONLY | O_CREAT, 0644);

	syscall(SYS_close, out);
	CHECK(syscall(SYS_creat, "copy", 0644) == out && sendfile(out, in, NULL, 123) == 123);
}

static KEEP void make_errors(void)
{
	CHECK(read(999, buffer, 1) < 0 && errno == EBADF);
	CHECK(open("missing", O_RDONLY) < 0 && errno == ENOENT);
}

static void use_files(void)
{
	run_threads(write_plain);
	if (!fork()) {
		read_plain();
		_exit(0);
	}
	wait(NULL);
	use_stdio();
	copy();
	make_errors();
}

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER, idle = PTHREAD_MUTEX_INITIALIZER;
pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
sem_t semaphore;

static struct timespec *soon(struct timespec *time)
{
	clock_gettime(CLOCK_REALTIME, time);
	time->tv_sec += (time->tv_nsec + 20000000) / 1000000000;
	time->tv_nsec = (time->tv_nsec + 20000000) % 1000000000;
	return time;
}

static KEEP void *contend(void *unused)
{
	struct timespec time;

	CHECK(pthread_mutex_timedlock(&mutex, soon(&time)) == ETIMEDOUT);
	CHECK(pthread_rwlock_timedrdlock(&rwlock, soon(&time)) == ETIMEDOUT);
	CHECK(sem_timedwait(&semaphore, soon(&time)) < 0 && errno == ETIMEDOUT);
	return unused;
}

static KEEP void lock_freely(void)
{
	for (int i = 0; i < 100; i++) {
		pthread_mutex_lock(&idle);
		pthread_mutex_unlock(&idle);
	}
}

static void use_locks(void)
{
	struct timespec time;

	sem_init(&semaphore, 0, 0);
	pthread_mutex_lock(&mutex);
	pthread_rwlock_wrlock(&rwlock);
	run_threads(contend);
	CHECK(pthread_cond_timedwait(&condition, &mutex, soon(&time)) == ETIMEDOUT);
	lock_freely();
}

static KEEP void pause_between(void)
{
	void *block = sink = malloc(4444);

	mx_pause();
	free(block);
	leak(1, 555);
	make_errors();
	mx_resume();
	leak(1, 33);
	make_errors();
	/* Returns once mx has read the calls, for which it may have to look at the mappings. */
	mx_pause();
}

static KEEP void flood(void)
{
	CHECK(read(0, buffer, 1) == 1);
	for (int i = 0; i < 5000000; i++)
		free(sink = malloc(8));
	puts("done");
}

int main(int argc, char **argv)
{
	CHECK(argc == 2);
	if (!strcmp(argv[1], "once")) {
		after_exec();
	} else if (!strcmp(argv[1], "pause")) {
		pause_between();
	} else if (!strcmp(argv[1], "flood")) {
		flood();
	} else {
		use_heap(argv[0]);
		use_files();
		use_locks();
	}
	return 0;
}
