/* All that `mx collect` says, on standard error. */
#pragma once

#include "collect/run/options.h"

void mx_say_settings(const MxOptions *options, const char *experiment);
void mx_say_start(const MxOptions *options, const MxCaptureMethod *method, const char *experiment,
		  pid_t pid);

/** @running are the pids of the processes that are no longer recorded. */
void mx_say_end(const MxOptions *options, const char *experiment, const MxSummary *summary,
		const GArray *running);

/** Suggests a first report on @experiment. */
void mx_say_next(const MxOptions *options, const char *experiment);
