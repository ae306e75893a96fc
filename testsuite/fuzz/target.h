/* What libFuzzer's inputs are given to. A new target is a descriptor and a row in main.c. */
#pragma once

#include <glib.h>

#include "common/base/cursor.h"

/** A target that finds something wrong aborts. Its working directory is its own to write in. */
typedef struct {
	const char *name;
	/** Returns the state, given what scripts/fuzz has made for the target. May be NULL. */
	void *(*start)(const char *material);
	void (*run)(void *state, MxCursor input);
} MxFuzzTarget;

/** What is left of @input, up to any NUL. Free with g_free(). */
static inline char *mx_fuzz_text(MxCursor input)
{
	return g_strndup((const char *)input.at, mx_cursor_left(&input));
}

/** The next byte of @input, or 0 at its end. */
static inline uint8_t mx_fuzz_byte(MxCursor *input)
{
	return mx_cursor_left(input) ? *input->at++ : 0;
}
