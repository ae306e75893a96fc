/*
 * Where perf is denied, learns of threads, processes, execs and mappings by looking at /proc in
 * every round. What comes and goes between two looks is missed.
 */
#pragma once

#include <glib.h>

#include "collect/event/event.h"

typedef struct MxCensus MxCensus;

/**
 * Watches @root from @time, whose first thread the sink knows already if mx @launched it. mx then
 * also adopts the orphans among its @descendants, which nothing else would lead to. @sink must
 * outlive it.
 */
MxCensus *mx_census_new(pid_t root, bool launched, bool descendants, const MxSink *sink,
			int64_t time);

/** Reports what has changed, as of @time. With @in_full, whatever looking for threads costs. */
void mx_census_take(MxCensus *census, int64_t time, bool in_full);

/** Takes in the thread of a @hit, which may live only between two counts. */
void mx_census_note_thread(MxCensus *census, const MxEvent *hit);

/**
 * Reports the new mappings of @pid if it runs code at a @pc that those reported no longer explain.
 * Returns false if that is because of an exec, which the next round will report.
 */
bool mx_census_explain(MxCensus *census, pid_t pid, uint64_t pc);

void mx_census_free(MxCensus *census);
