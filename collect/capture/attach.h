/* Catches up with processes that ran before the recording. */
#pragma once

#include "collect/capture/perf/events.h"
#include "collect/event/event.h"

/** How many threads @pid has, with those of its @descendants if that is set. */
int64_t mx_attach_count_threads(pid_t pid, bool descendants);

/** Whether this user may open perf events on @pid. */
bool mx_attach_may_watch(pid_t pid, GError **error);

/**
 * Watches every thread of @pid, and of its descendants if the request asks for them. Returns the
 * pids, each after its parent's, or NULL.
 */
GArray *mx_attach_watch(MxPerfEvents *events, pid_t pid, GError **error);

/**
 * Reports the threads and the executable mappings that @pids have, as of @time. Those that this
 * user may not read are left out, unless they are @all_watched.
 */
void mx_attach_describe(const GArray *pids, bool all_watched, int64_t time, MxEventFunc handle,
			void *context);

/** Appends to @pids their descendants, apart from mx itself. */
void mx_attach_add_descendants(GArray *pids);
