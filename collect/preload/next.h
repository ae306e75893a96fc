/* How the library stands in for functions of the C library. */
#pragma once

#include <stdint.h>
#include <time.h>

#define MX_EXPORT __attribute__((visibility("default")))

typedef struct {
	const char *name;
	const char *version; /* NULL for the default */
	void *function;
	void *padding; /* compilers align objects of this size to 32 bytes */
} MxNext;

/**
 * Looks up all at once, before the program can call one from where dlsym() is not safe, and
 * returns the function of @next.
 */
void *mx_next_find(const MxNext *next);

/** The function @name that the program would have called without the library. */
#define NEXT(name) NEXT_VERSION(name, NULL)
#define NEXT_VERSION(name, version)                                                                \
	({                                                                                         \
		static MxNext next                                                                 \
			__attribute__((section("mx_next"), used)) = { #name, version, 0, 0 };      \
		(typeof(&(name)))(next.function ?: mx_next_find(&next));                           \
	})

/** CLOCK_MONOTONIC, even if the program has a clock_gettime() of its own. */
static inline int64_t mx_now(void)
{
	struct timespec time;

	NEXT_VERSION(clock_gettime, "GLIBC_2.17")(CLOCK_MONOTONIC, &time);
	return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}
