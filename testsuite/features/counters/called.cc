// Makes known numbers of calls: called [burst | open LIBRARY [FILE] | wait FILE]
#include <cstdio>
#include <dlfcn.h>
#include <sched.h>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

#define KEEP __attribute__((noipa))

extern "C" void in_library(void);

static volatile int sink;

namespace shapes
{
KEEP void draw(int)
{
	sink = 1;
}
} // namespace shapes

extern "C" KEEP void leaf(int)
{
	sink = 2;
}

extern "C" KEEP void locked(volatile int *counter)
{
	__sync_fetch_and_add(counter, 1);
}

static void repeat(int times, void (*function)(int))
{
	for (int i = 0; i < times; i++)
		function(i);
}

extern "C" KEEP void few(void)
{
	repeat(7, leaf);
}

// Each relative exits while another has calls left to make.
static void family(int generations)
{
	pid_t child = generations ? fork() : -1;

	if (child == 0) {
		family(generations - 1);
		_exit(0);
	}
	std::thread(repeat, 1000, leaf).join();
	waitpid(child, nullptr, 0);
	repeat(500, leaf);
}

int main(int argc, char **argv)
{
	std::string mode = argc > 1 ? argv[1] : "";

	if (mode == "wait") {
		std::thread waiter([argv] {
			while (access(argv[2], F_OK) != 0)
				usleep(2000);
			repeat(300, leaf);
		});

		puts("ready");
		fflush(stdout);
		waiter.join();
	}
	if (mode == "open") {
		auto function = (void (*)(int))dlsym(dlopen(argv[2], RTLD_NOW), "in_library");

		repeat(20, function);
		while (argc > 3 && access(argv[3], F_OK) != 0)
			usleep(2000);
		repeat(30, function);
		return 0;
	}
	// The recorder gets no turn, so that one CPU's buffers overflow.
	if (mode == "burst") {
		cpu_set_t one = {};

		CPU_SET(sched_getcpu(), &one);
		sched_setaffinity(0, sizeof(one), &one);
		kill(getppid(), SIGSTOP);
		repeat(300000, leaf);
		kill(getppid(), SIGCONT);
		return 0;
	}
	few();
	repeat(11, shapes::draw);
	in_library();
	locked(&sink);
	family(2);
	return 3;
}
