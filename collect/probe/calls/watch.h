/*
 * Opens uprobes on threads. A call is told three times, each surer than the one before: by a sample
 * with its stack, by a small one with its thread and caller, and by its function's counter.
 */
#pragma once

#include "collect/capture/perf/events.h"
#include "collect/probe/calls/sites.h"
#include "collect/probe/calls/tracefs.h"

typedef struct {
	MxPerfEvents *events;
	MxPerfKind *stacks, *hits; /* their own events do nothing but hold the rings */
	bool is_steady;            /* the kernel keeps each event with its thread */
} MxCallWatch;

typedef void (*MxPerfHandler)(MxPerfRecord *record, void *context);

/** Called before any thread is watched. */
void mx_call_watch_init(MxCallWatch *watch, MxPerfEvents *events, MxPerfHandler take_stack,
			MxPerfHandler take_hit, void *context);

/**
 * Probes the unprobed files of @sites in the threads @tids, and in all that those start. With
 * @from_exec, the threads have yet to exec the program. The capture pauses and closes the events.
 */
bool mx_call_watch_probe(MxCallWatch *watch, MxTracefs *tracefs, MxCallSites *sites,
			 const GArray *tids, bool from_exec, GError **error);
