/* The properties by which samples are grouped. */
#pragma once

#include "display/query/analysis.h"

typedef struct {
	const char *name; /* "thread" */
	bool by_thread;   /* all samples of a thread have the same value */
	/** Values are in their natural order. */
	uint32_t (*value)(const MxThread *thread, const MxSample *sample);
	/** The name of the row for @value. Free with g_free(). */
	char *(*label)(const MxProfile *profile, uint32_t value);
} MxKey;

/* The values of these are indexes into the profile. */
extern const MxKey mx_key_thread;
extern const MxKey mx_key_process;
extern const MxKey mx_key_experiment;

/** One more than the CPU's number, or 0 if that is not known. */
extern const MxKey mx_key_cpu;
extern const MxKey mx_key_second;
extern const MxKey mx_key_period;

/** The label of @thread as @name, without its experiment. Free with g_free(). */
char *mx_thread_label(const MxThread *thread, const char *name);

/** The same with its experiment, if there are several. */
char *mx_thread_full_label(const MxProfile *profile, const MxThread *thread, const char *name);
