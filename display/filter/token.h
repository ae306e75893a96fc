/* What the language knows of a name. Whoever evaluates a filter gives it its value. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
	MX_TOKEN_NUMBER,
	MX_TOKEN_CONSTANT,
	MX_TOKEN_LEAF,
	MX_TOKEN_STACK,
	MX_TOKEN_LABEL,
	MX_TOKEN_FUNCTIONS, /* takes a regular expression */
	MX_TOKEN_THREADS,   /* likewise */
	MX_TOKEN_LABELS,    /* likewise */
} MxTokenKind;

typedef struct {
	const char *name;
	MxTokenKind kind;
	bool by_thread; /* all samples of a thread have the same value */
	bool by_time;   /* so do those of a process at one time */
	bool is_thread; /* the value stands for the thread */
	bool is_time;   /* in nanoseconds */
	int64_t constant;
} MxToken;

/** The token called @name, or NULL. */
typedef const MxToken *(*MxTokenFunc)(const char *name);
