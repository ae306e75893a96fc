/*
 * Where perf is denied, learns of threads, processes, execs and mappings by looking at /proc in
 * every round. What comes and goes between two polls is missed.
 */
#pragma once

#include <glib.h>

#include "collect/event/event.h"

typedef struct MxProcPoll MxProcPoll;

/**
 * Watches @root from @time, whose first thread the sink knows already if mx @launched it. mx then
 * also adopts the orphans among its @descendants, which nothing else would lead to. @sink must
 * outlive it.
 */
MxProcPoll *mx_proc_poll_new(pid_t root, bool launched, bool descendants, const MxSink *sink,
			     int64_t time);

/** Reports what has changed, as of @time. With @in_full, whatever looking for threads costs. */
void mx_proc_poll_run(MxProcPoll *poller, int64_t time, bool in_full);

/** Takes in the thread of a @sample, which may live only between two counts. */
void mx_proc_poll_note_thread(MxProcPoll *poller, const MxEvent *sample);

/**
 * Reports the new mappings of @pid if it runs code at a @pc that those reported no longer explain.
 * Returns false if that is because of an exec, which the next round will report.
 */
bool mx_proc_poll_cover_pc(MxProcPoll *poller, pid_t pid, uint64_t pc);

void mx_proc_poll_free(MxProcPoll *poller);
