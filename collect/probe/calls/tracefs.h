/*
 * Defines uprobes as tracepoints, which do nothing until perf opens them on a thread. The uprobe
 * PMU needs no definitions, but its events can't be inherited: each fork would read the probe's
 * path from mx's address in the program's memory, and fail.
 */
#pragma once

#include "collect/capture/perf/record.h"

/** In a tracepoint's filter, the number of the site that was hit. */
#define MX_SITE_FIELD "site"

typedef struct {
	uint64_t pc, return_address;
} MxCallPoint;

typedef struct MxTracefs MxTracefs;

/** Fails without privilege. Removes the definitions of recorders that were killed. */
MxTracefs *mx_tracefs_open(GError **error);

/** Starts a tracepoint, to which the next uprobes belong. */
void mx_tracefs_begin(MxTracefs *tracefs);

/** Adds a uprobe at @offset in the file @fd. */
bool mx_tracefs_add(MxTracefs *tracefs, int fd, uint64_t offset, unsigned site, GError **error);

/** Gives what perf calls that tracepoint. */
bool mx_tracefs_end(MxTracefs *tracefs, uint64_t *id, GError **error);

/** Reads a sample that has just PERF_SAMPLE_RAW. */
bool mx_tracefs_decode(const MxPerfRecord *record, MxCallPoint *point, uint32_t *site);

/** Removes its definitions, whose perf events must be closed. */
void mx_tracefs_close(MxTracefs *tracefs);
