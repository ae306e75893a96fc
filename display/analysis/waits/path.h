/*
 * The critical path: the chain of work and waits that an end had to wait for. It goes back in time
 * along a thread, and where another has woken or made that one, on along the other.
 */
#pragma once

#include "display/query/analysis.h"

/** A time in which the path is on one thread. */
typedef struct {
	int64_t from, to;
	const MxThread *thread;
	int64_t times[MX_THREAD_UNWATCHED + 1]; /* by MxThreadState */
} MxPathStep;

/**
 * The steps (MxPathStep, in order of time) from @first to @end that lead to the last of the threads
 * of @experiment; if @candidates is given, of those that it is true for, by index.
 */
GArray *mx_path_find(MxAnalysis *analysis, const MxExperiment *experiment, const bool *candidates,
		     int64_t first, int64_t end);

/** Must be called before mx_is_critical(). */
bool mx_paths_prepare(MxAnalysis *analysis, GError **error);

/** Whether @thread is at @time on the path of its whole experiment. */
bool mx_is_critical(const MxAnalysis *analysis, const MxThread *thread, int64_t time);
