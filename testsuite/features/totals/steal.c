/*
 * Preloaded into mx, this stands in for a hypervisor that takes 30 % of every CPU. As then, each
 * account of CPU time that mx can read is short by that much, and perf's clocks are not. With
 * HOLD_UP set, mx also loses its CPU for 40 ms as it comes to read a process's clock.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define KEPT(time) ((time)*7 / 10)
#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static void hold_up(void)
{
	static long last;
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);

	long time = now.tv_sec * 1000 + now.tv_nsec / 1000000;

	if (time - last > 85) {
		last = time;
		usleep(40000);
	}
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
	if (clock < 0 && getenv("HOLD_UP") && gettid() == getpid())
		hold_up();

	int result = NEXT(clock_gettime)(clock, time);

	if (clock < 0 && !result) {
		long kept = KEPT(time->tv_sec * 1000000000 + time->tv_nsec);

		*time = (struct timespec){ kept / 1000000000, kept % 1000000000 };
	}
	return result;
}

static int is_file(int fd, const char *pattern)
{
	char link[32], path[64] = "";

	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	return readlink(link, path, sizeof(path) - 1) > 0 && !fnmatch(pattern, path, 0);
}

/* Rewrites the number at @text in its place, and returns what follows. */
static char *shorten(char *text)
{
	char *end, digits[32];
	long number = strtol(text, &end, 10);

	snprintf(digits, sizeof(digits), "%*ld", (int)(end - text), KEPT(number));
	return mempcpy(text, digits, end - text);
}

ssize_t pread(int fd, void *text, size_t size, off_t offset)
{
	ssize_t length = NEXT(pread)(fd, text, size, offset);

	if (length > 0 && is_file(fd, "/proc/*/schedstat")) {
		shorten(text);
	} else if (length > 0 && is_file(fd, "/proc/*/stat")) {
		char *at = memrchr(text, ')', length);

		for (int field = 2; field < 16; field++)
			at = strchr(at + 1, ' ');
		shorten(shorten(at));
	}
	return length;
}

ssize_t read(int fd, void *text, size_t size)
{
	struct timespec now;

	if (!is_file(fd, "/proc/stat"))
		return NEXT(read)(fd, text, size);
	clock_gettime(CLOCK_MONOTONIC, &now);

	long time = now.tv_sec * 1000 + now.tv_nsec / 1000000;

	return snprintf(text, size, "cpu  %ld 0 0 0 0 0 0 %ld\n", KEPT(time), time - KEPT(time));
}

static void shorten_time(struct timeval *time)
{
	long kept = KEPT(time->tv_sec * 1000000 + time->tv_usec);

	*time = (struct timeval){ kept / 1000000, kept % 1000000 };
}

long syscall(long number, ...)
{
	void *words[6];
	va_list list;

	va_start(list, number);
	for (int i = 0; i < 6; i++)
		words[i] = va_arg(list, void *);
	va_end(list);

	long result =
		NEXT(syscall)(number, words[0], words[1], words[2], words[3], words[4], words[5]);
	struct rusage *usage = number == SYS_waitid ? words[4] : NULL;

	if (usage) {
		shorten_time(&usage->ru_utime);
		shorten_time(&usage->ru_stime);
	}
	return result;
}
