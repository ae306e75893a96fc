/* Things that profilers are known to break. Each prints "ok" if all went as it should.
 * usage: ordeals NAME */
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <map>
#include <poll.h>
#include <stdexcept>
#include <string>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

#include "burn.h"

static bool waits()
{
	std::thread spinner([] { BURN(0.5) });
	int epoll = epoll_create1(0), failures = 0;
	epoll_event event;
	timespec pause = { 0, 500000 };

	for (int i = 0; i < 200; i++)
		failures += poll(nullptr, 0, 1) || epoll_wait(epoll, &event, 1, 1) ||
			    nanosleep(&pause, nullptr);
	spinner.join();
	return !failures;
}

static bool forks()
{
	const size_t size = getenv("MX_TEST_MATRIX") ? 2UL << 30 : 256UL << 20;
	void *memory =
		mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int status = 0;

	memset(memory, 1, size);
	for (int i = 0; i < 10 && !status; i++) {
		if (fork() == 0)
			_exit(0);
		if (wait(&status) < 0)
			return false;
	}
	BURN(0.2)
	return !status;
}

static bool unwinds()
{
	void *frames[16];
	int failures = 0;

	while (cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) < 0.5) {
		try {
			void *library = dlopen("libz.so.1", RTLD_NOW);

			failures += !library || dlclose(library) || backtrace(frames, 16) < 3;
			throw std::runtime_error("thrown");
		} catch (const std::runtime_error &error) {
			failures += strcmp(error.what(), "thrown") != 0;
		}
	}
	return !failures;
}

static void spin_in_handler(int)
{
	BURN(0.3)
}

/* There is a guard page below the stack, and no room for a second signal's frame. */
static bool tiny_stack()
{
	size_t page = getpagesize(), size = sysconf(_SC_MINSIGSTKSZ) + 1024;
	char *memory = (char *)mmap(nullptr, page + size, PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	stack_t stack = { memory + page, 0, size };
	struct sigaction action = {};

	action.sa_handler = spin_in_handler;
	action.sa_flags = SA_ONSTACK;
	cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
	return !mprotect(memory, page, PROT_NONE) && !sigaltstack(&stack, nullptr) &&
	       !sigaction(SIGUSR1, &action, nullptr) && !raise(SIGUSR1);
}

static volatile sig_atomic_t counts[NSIG];
static sigjmp_buf after_fault;

static void count(int signal)
{
	counts[signal] = counts[signal] + 1;
	if (signal == SIGSEGV)
		siglongjmp(after_fault, 1);
}

/* The timer follows the clock that ticks advance, which on a busy CPU is far from the exact one. */
static bool signals()
{
	const clockid_t tick_clock = -8;
	itimerval timer = { { 0, 20000 }, { 0, 20000 } };
	auto *forbidden =
		(volatile char *)mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int others = 0;

	for (int number = 1; number < NSIG; number++)
		signal(number, count);
	setitimer(ITIMER_PROF, &timer, nullptr);
	while (counts[SIGPROF] < 10 && cpu_seconds(tick_clock) < 2)
		BURN(0.25)
	if (fork() == 0)
		_exit(0);
	wait(nullptr);
	if (!sigsetjmp(after_fault, 1))
		*forbidden = 1;
	for (int number = 1; number < NSIG; number++)
		others += number == SIGPROF ? 0 : counts[number];

	int timed = counts[SIGPROF];

	return timed >= 10 && timed <= cpu_seconds(tick_clock) / 0.02 && counts[SIGCHLD] == 1 &&
	       counts[SIGSEGV] == 1 && others == 2;
}

static bool threads()
{
	std::vector<std::thread> all(200);
	std::atomic<int> arrived(0), opened(0);

	for (auto &thread : all) {
		thread = std::thread([&] {
			BURN(0.003)
			if (++arrived <= 40)
				opened += open("/dev/null", O_RDONLY) >= 0;
			while (arrived < 200)
				usleep(10000);
		});
	}
	for (auto &thread : all)
		thread.join();
	printf("cpu %.3f\n", cpu_seconds(CLOCK_PROCESS_CPUTIME_ID));
	return opened == 40;
}

int main(int argc, char **argv) /* NOLINT(bugprone-exception-escape) */
{
	std::map<std::string, bool (*)()> ordeals = {
		{ "waits", waits },           { "forks", forks },     { "unwinds", unwinds },
		{ "tiny_stack", tiny_stack }, { "signals", signals }, { "threads", threads },
	};

	return argc < 2 || !ordeals.at(argv[1])() || puts("ok") < 0;
}
