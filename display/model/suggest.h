/* Finds the names that a mistyped word may have meant. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define MX_MAX_SUGGESTIONS 3

/** Start with `{ .word = WORD }`. It owns nothing. */
typedef struct {
	const char *word;
	const char *names[MX_MAX_SUGGESTIONS]; /* the likeliest, all equally so */
	unsigned count;
	unsigned remoteness; /* of those */
} MxSuggestions;

/** Considers @name, which may be NULL and must outlive @suggestions. */
void mx_suggestions_offer(MxSuggestions *suggestions, const char *name);

/** Appends "; did you mean 'a' or 'b'?" to *@error, if there is one and any name came close. */
void mx_suggestions_append(const MxSuggestions *suggestions, GError **error);
