/* Reads a machine's counters into the platform recording of an experiment. */
#pragma once

#include <glib.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/base/units.h"

#define MX_PLATFORM_INTERVAL MX_SECOND

typedef struct {
	const char *root; /* holds proc and sys */
	/** As perf_event_open() for all that runs on @cpu. */
	int (*open_counter)(struct perf_event_attr *attributes, int cpu, int leader);
} MxMachine;

extern const MxMachine mx_this_machine;

typedef struct MxMonitor MxMonitor;

/** Reads @text as an interval between readings, within the limits. */
bool mx_monitor_parse_interval(const char *text, int64_t *interval, GError **error);

/** Starts a recording in the existing @experiment. End with mx_monitor_finish(). */
MxMonitor *mx_monitor_new(const MxMachine *machine, const char *experiment, int64_t interval,
			  GError **error);

/**
 * Takes a reading, and it is @time by the experiment's clock. Does nothing so soon after the last
 * that the kernel's counters would not have moved, unless the recording would have no row.
 */
bool mx_monitor_read(MxMonitor *monitor, int64_t time, GError **error);

/** When the next regular reading is due, if it is @time. */
int64_t mx_monitor_next_time(const MxMonitor *monitor, int64_t time);

/** Leaves out the time until the next reading. */
void mx_monitor_interrupt(MxMonitor *monitor);

/** Writes what is left, and frees @monitor. */
bool mx_monitor_finish(MxMonitor *monitor, GError **error);
