/* Switches inherited events on and off. */
#pragma once

#include "collect/capture/perf/events.h"

void mx_perf_events_pause(MxPerfEvents *events, bool paused);

/** Stops or restarts one @kind, which may be NULL. */
void mx_perf_events_switch(MxPerfEvents *events, MxPerfKind *kind, bool on);

/**
 * Repeats recent switches, at growing distances. A thread that is being created during one keeps
 * the old state, and the kernel may then swap its events with its parent's for good.
 */
void mx_perf_events_repeat_switches(MxPerfEvents *events, int64_t now);
