/* The names that filters can use. */
#pragma once

#include "display/query/analysis.h"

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

/** In place of a view mode: whichever is current. */
#define MX_VIEW_CURRENT MX_VIEW_MODES

typedef int64_t (*MxSampleValue)(const MxAnalysis *analysis, const MxThread *thread,
				 const MxSample *sample);

typedef struct {
	const char *name; /* NULL after the last */
	const char *help;
	MxTokenKind kind;

	MxSampleValue value; /* of a number */
	bool by_thread;      /* all samples of a thread have the same value */
	bool by_time;        /* so do those of a process at one time */
	bool is_thread;      /* the value stands for the thread */
	bool is_time;        /* in nanoseconds */
	int64_t time_unit;   /* if not 0, the value is the sample's time divided by this */
	/** NULL, or what must be called before @value. */
	bool (*prepare)(MxAnalysis *analysis, GError **error);

	int64_t constant;
	MxViewMode mode;    /* of a leaf or a stack */
	bool is_subject;    /* the leaf is the method that is being compiled */
	size_t thread_text; /* the offset in MxThread of the text that threads are matched by */
} MxToken;

extern const MxToken mx_tokens[];

/** In any letter case. NULL if there is none. */
const MxToken *mx_token_find(const char *name);
