/* How the library stands in for functions of the C library. */
#pragma once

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
