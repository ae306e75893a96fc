/* The events that the kernel describes under /sys/bus/event_source/devices. */
#pragma once

#include <glib.h>
#include <linux/perf_event.h>

typedef struct {
	struct perf_event_attr attributes;
	int cpu;      /* on which to count it */
	double scale; /* from a count to bytes, joules or the like */
} MxPmuEvent;

/**
 * Appends to @events those whose name matches the glob @name, of the PMUs that match @pmu: one for
 * each CPU that speaks for a socket or a die.
 */
void mx_pmu_find(const char *sys, const char *pmu, const char *name, GArray *events);
