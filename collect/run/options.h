/* What the user has asked of `mx collect`. */
#pragma once

#include <signal.h>

#include "collect/capture/capture.h"
#include "collect/output/directory.h"
#include "collect/probe/probes.h"

/** The exit statuses of mx's own failures, as in env(1). */
enum {
	MX_EXIT_FAILURE = 125,
	MX_EXIT_CANNOT_RUN = 126,
	MX_EXIT_NOT_FOUND = 127,
};

typedef enum {
	MX_API_ON,
	MX_API_OFF,
	MX_API_EXPORT, /* the program also gets mx's pid in its environment */
} MxApiMode;

/** Strings point into argv, but for the command. */
typedef struct {
	char **command; /* NULL when attaching */
	pid_t pid;

	MxOutputSettings output;
	GPtrArray *comments;

	MxCaptureMode capture;
	int64_t interval;    /* 0 for off */
	bool has_interval;   /* it was given */
	int64_t period;      /* 0 for off */
	int64_t start, stop; /* the window to record; @stop 0 is the end */
	MxFollow follow;
	const char *follow_text;
	bool wait_all;
	MxArchiveMode archive;
	const char *archive_text;
	const char *archived_sources; /* as `mx archive -s` takes it, or NULL */
	int64_t size_limit;           /* in bytes, or 0 */
	MxParallelWalkSettings parallel;

	unsigned repeats;             /* 0 for one run by itself */
	const sigset_t *program_mask; /* its blocked signals, if mx has blocked more; or NULL */

	bool walks_java, records_inlining;
	const char *java;        /* runs a .jar or .class */
	GPtrArray *java_options; /* strings of its own */

	MxProbes *probes;

	int pause_signal, mark_signal;
	bool starts_paused;
	MxApiMode api;
	bool dry_run, quiet;
} MxOptions;
