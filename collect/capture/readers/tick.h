/*
 * Tells, without perf, that a thread stands in user mode. The scheduler's tick adds to the user or
 * the system time of the thread that it interrupts, so a reader that is woken by the same interrupt
 * knows from those clocks where the thread that it preempts is.
 */
#pragma once

#include "collect/capture/readers/reader.h"

typedef struct MxTick MxTick;

typedef enum {
	MX_MODE_UNKNOWN,
	MX_MODE_USER,
	MX_MODE_KERNEL,
} MxMode;

/** Free with g_free(). */
MxTick *mx_tick_new(MxCpuReader *reader);

int64_t mx_tick_period(const MxTick *tick);

/** When the first after @time is due. */
int64_t mx_tick_after(const MxTick *tick, int64_t time);

/** Has the clocks of @pid read around the next ticks. */
void mx_tick_watch(MxTick *tick, pid_t pid);

typedef enum {
	MX_TICK_MISSED,   /* none came in time, or the reader was let in late */
	MX_TICK_EMPTY,    /* no thread of the recording had the CPU */
	MX_TICK_UNPROVEN, /* one had, but it may have run since, or the tick have missed it */
	MX_TICK_MET,
} MxTickResult;

typedef struct {
	MxMode mode; /* of the thread that the reader has preempted */
	double odds; /* how many ticks this one stands for, as some can be told only now and then */
} MxTickMode;

/** Sleeps until the next tick, unless that is after @deadline. Fills @found if it was met. */
MxTickResult mx_tick_await(MxTick *tick, int64_t deadline, MxTickMode *found);

/** The last tick was taken for one in user mode, and yet its thread had begun a system call. */
void mx_tick_note_error(MxTick *tick);
