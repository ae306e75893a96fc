/* What a preloaded library could break. usage: awkward NAME */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <ucontext.h>
#include <unistd.h>

#define FUNCTION __attribute__((noinline)) static

static void *volatile block;
static pthread_mutex_t mutex;
static sigjmp_buf start;

#ifdef OWN_MALLOC
static _Alignas(16) char arena[1 << 20];
static size_t arena_used;

void *malloc(size_t size)
{
	arena_used += (size + 15) / 16 * 16;
	return arena + sizeof(arena) - arena_used;
}

void free(void *old)
{
}
#endif

int clock_gettime(clockid_t clock, struct timespec *time)
{
	abort();
}

FUNCTION void coroutine(void)
{
	block = malloc(1234);
}

static int small_stack(void)
{
	static ucontext_t caller, callee;
	char *pages = mmap(NULL, 17 << 12, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	mprotect(pages + (16 << 12), 1 << 12, PROT_READ | PROT_WRITE);
	getcontext(&callee);
	callee.uc_stack = (stack_t){ pages + (16 << 12), 0, 1 << 12 };
	callee.uc_link = &caller;
	makecontext(&callee, coroutine, 0);
	return swapcontext(&caller, &callee);
}

static void *die_holding(void *unused)
{
	pthread_mutex_lock(&mutex);
	return unused;
}

static int robust(void)
{
	pthread_mutexattr_t attributes;
	pthread_t thread;

	pthread_mutexattr_init(&attributes);
	pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
	pthread_mutex_init(&mutex, &attributes);
	pthread_create(&thread, NULL, die_holding, NULL);
	pthread_join(thread, NULL);
	alarm(20);
	return pthread_mutex_lock(&mutex) != EOWNERDEAD || pthread_mutex_unlock(&mutex) ||
	       pthread_mutex_lock(&mutex) != ENOTRECOVERABLE ||
	       pthread_mutex_lock(&mutex) != ENOTRECOVERABLE;
}

static void jump(int number)
{
	siglongjmp(start, number);
}

static int jumps(void)
{
	static volatile int count;
	int null = open("/dev/null", O_WRONLY), ends[2];
	char bytes[100] = "";

	signal(SIGALRM, jump);
	sigsetjmp(start, 1);
	if (count++ < 100)
		for (ualarm(200, 0);;)
			close(write(null, bytes, 0) - 1);
	return socketpair(AF_UNIX, SOCK_STREAM, 0, ends) || write(ends[0], bytes, 100) != 100 ||
	       recv(ends[1], bytes, 100, MSG_PEEK) != 100 || recv(ends[1], bytes, 100, 0) != 100;
}

int main(int argc, char **argv)
{
	if (!strcmp(argv[1], "robust"))
		return robust();
	return strcmp(argv[1], "jumps") ? small_stack() : jumps();
}
