// Does what a preloaded library could spoil, and prints what it finds.
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <mutex>
#include <semaphore.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

extern "C" int old_wait(pthread_cond_t *, pthread_mutex_t *, const timespec *);
__asm__(".symver old_wait, pthread_cond_timedwait@GLIBC_2.2.5");

static void *volatile sink;
static int null;

static void count_descriptors()
{
	int count = 0;

	for (int fd = 0; fd < 1024; fd++)
		count += fcntl(fd, F_GETFD) >= 0;
	printf("descriptors %d\n", count);
}

static void keep_errno()
{
	errno = EDOM;
	free(sink = malloc(10));
	printf("errno %d\n", write(null, "", 1) == 1 ? errno : -1);
}

static void use_exceptions()
{
	Dl_info info;

	dladdr(dlsym(RTLD_DEFAULT, "_Unwind_RaiseException"), &info);
	try {
		throw 7;
	} catch (int value) {
		printf("caught %d by %s\n", value, info.dli_fname);
	}
}

static void cancel(void *(*wait)(void *))
{
	pthread_t thread;
	void *result;

	pthread_create(&thread, nullptr, wait, nullptr);
	pthread_cancel(thread);
	pthread_join(thread, &result);
	printf("cancelled %d\n", result == PTHREAD_CANCELED);
}

struct Witness {
	~Witness()
	{
		puts("unwound");
	}
};

static void *read_for_ever(void *)
{
	Witness witness;
	int ends[2];

	while (pipe(ends) || read(ends[0], ends, 1))
		continue;
	return nullptr;
}

static void *take_for_ever(void *)
{
	sem_t semaphore;

	sem_init(&semaphore, 0, 1);
	while (!sem_wait(&semaphore))
		sem_post(&semaphore);
	return nullptr;
}

// The old structure is one pointer, and what follows it must be left alone.
static void use_old_condition()
{
	pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	timespec past = {};
	void *condition[6] = {};

	pthread_mutex_lock(&mutex);
	printf("old %d", old_wait((pthread_cond_t *)condition, &mutex, &past));
	printf(" %d %d\n", !!condition[0], !!condition[1]);
}

static std::mutex held;
static std::atomic<bool> is_iterating;

static int wait_under_loader_lock(dl_phdr_info *, size_t, void *)
{
	is_iterating = true;
	std::lock_guard<std::mutex> guard(held);
	return 1;
}

static void allocate_beside_loader()
{
	held.lock();
	std::thread other([] { dl_iterate_phdr(wait_under_loader_lock, nullptr); });
	while (!is_iterating)
		sched_yield();
	free(sink = malloc(10));
	held.unlock();
	other.join();
}

// New threads have libunwind take its locks all the time.
static void fork_beside_threads()
{
	std::atomic<bool> done(false);
	std::thread other([&] {
		while (!done)
			std::thread([] { free(sink = malloc(10)); }).join();
	});
	int good = 0, status;

	for (int i = 0; i < 20; i++) {
		if (!fork())
			_exit(!(sink = malloc(10)));
		good += wait(&status) > 0 && !status;
	}
	done = true;
	other.join();
	if (!vfork()) {
		dup2(null, 1);
		execl("/bin/echo", "echo", "unseen", nullptr);
		_exit(1);
	}
	printf("children %d\n", good + (wait(&status) > 0 && !status));
}

static void take_signals()
{
	static volatile sig_atomic_t count;
	itimerval often = { { 0, 200 }, { 0, 200 } }, never = {};

	signal(SIGALRM, [](int) { count = count + (write(null, "", 1) == 1); });
	setitimer(ITIMER_REAL, &often, nullptr);
	while (count < 200)
		free(sink = malloc(10));
	setitimer(ITIMER_REAL, &never, nullptr);
}

int main()
{
	null = open("/dev/null", O_WRONLY);
	count_descriptors();
	keep_errno();
	use_exceptions();
	cancel(read_for_ever);
	cancel(take_for_ever);
	use_old_condition();
	allocate_beside_loader();
	fork_beside_threads();
	take_signals();
	return 3;
}
