/* `--repeat`: a child of mx records each run, as a part of one merged experiment. */
#pragma once

#include "collect/run/options.h"

typedef struct {
	MxOutputDirectory output;
	unsigned done; /* the runs that were recorded */
	int status;    /* of the last that failed, or 0 */
	int signal;    /* that has ended the runs early, or 0 */
} MxRepetition;

/** Records one run in a child, and returns the status for that to exit with. */
typedef int (*MxRecordFunc)(const MxOptions *options);

/** Clear @runs, which starts as zeros, even if this fails. */
bool mx_repetition_run(MxRepetition *runs, const MxOptions *options, MxRecordFunc record,
		       GError **error);

void mx_repetition_clear(MxRepetition *runs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxRepetition, mx_repetition_clear)
