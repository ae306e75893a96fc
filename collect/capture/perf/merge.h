/* Capture by perf: merges the rings of a set of perf events into events in time order. */
#pragma once

#include "collect/capture/perf/events.h"
#include "collect/event/event.h"

typedef struct MxPerf MxPerf;

/** @events already watch their threads, and must outlive it. Free with mx_perf_free(). */
MxPerf *mx_perf_new(MxPerfEvents *events);

/** Sleeps for @timeout nanoseconds, until @fd is readable, or until something is mapped. */
void mx_perf_wait(MxPerf *perf, int fd, int64_t timeout);

typedef struct {
	/** Comes before each record of any kind, so that earlier events from elsewhere go first. */
	void (*reach)(int64_t time, void *context);
	MxEventFunc handle;
	void *context;
} MxPerfHandlers;

/** Reports the events up to @horizon, which must not be later than now. */
void mx_perf_drain(MxPerf *perf, int64_t horizon, const MxPerfHandlers *to);

/** Shows @handle most of the samples up to @horizon. Their stacks stay in place until the drain. */
void mx_perf_peek(MxPerf *perf, int64_t horizon, MxEventFunc handle, void *context);

void mx_perf_free(MxPerf *perf);
