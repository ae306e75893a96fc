/* `--repeat`: a child of mx records each run, as a part of one merged experiment. */
#pragma once

#include "collect/run/options.h"

typedef struct {
	char *part; /* in a child, where it is to record; else NULL */

	MxOutputDirectory output;
	unsigned done; /* the runs that were recorded */
	int status;    /* of the last that failed, or 0 */
	int signal;    /* that has ended the runs early, or 0 */
} MxRepetition;

/**
 * Returns in each child, with @options set for its run, and after the last in the parent. Clear
 * @runs, which starts as zeros, even if this fails.
 */
bool mx_repetition_run(MxRepetition *runs, MxOptions *options, GError **error);

void mx_repetition_clear(MxRepetition *runs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxRepetition, mx_repetition_clear)
