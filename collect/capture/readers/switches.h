/* What the latest context switches say. Each CPU has a ring of them, newest first. */
#pragma once

#include "collect/capture/perf/ring.h"
#include "collect/event/event.h"

/** The thread that had a CPU before its reader. */
typedef struct {
	pid_t pid, tid;
	int64_t left;  /* when it gave it up */
	bool is_ready; /* to go on: it was preempted, and did not block */
	bool is_guess; /* it may be a sibling that was preempted before */
} MxPrevious;

/** The last to leave the CPU of @ring, apart from the threads of @self; or all zeros. */
MxPrevious mx_switches_find_previous(const MxRing *ring, pid_t self);

/** Whether @tid has not been given any of the CPUs of @rings between two times. */
bool mx_switches_show_no_turn(const GPtrArray *rings, pid_t tid, int64_t from, int64_t to);
