/* The kernel's tracepoint for one thread waking another, which takes privileges and tracefs. */
#pragma once

#include "collect/capture/perf/events.h"

typedef struct {
	uint64_t id;
	size_t woken_offset; /* in its raw data */
} MxWakeups;

/** Whether this user can have it. */
bool mx_wakeups_find(MxWakeups *wakeups);

struct perf_event_attr mx_wakeups_event(const MxWakeups *wakeups);

/** The thread that @record says is woken, or 0. *@waker is 0 if an interrupt did that. */
pid_t mx_wakeups_decode(const MxWakeups *wakeups, const MxPerfRecord *record, pid_t *waker);
