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

MxTick *mx_tick_new(MxReader *reader);
void mx_tick_free(MxTick *tick);

int64_t mx_tick_period(const MxTick *tick);

/** When the first after @time is due, if their phase is known by now. */
int64_t mx_tick_after(const MxTick *tick, int64_t time);

/** Has the clocks of @pid read around the next ticks. */
void mx_tick_watch(MxTick *tick, pid_t pid);

typedef enum {
	MX_TICK_MISSED, /* none came in time, or the reader was let in late */
	MX_TICK_EMPTY,  /* no thread of the recording had the CPU */
	MX_TICK_MET,
} MxTickResult;

/** Sleeps until the next tick, unless that is after @deadline. */
MxTickResult mx_tick_await(MxTick *tick, int64_t deadline);

/** Whether the reader has kept the CPU since that tick, or since mx_tick_note_turn(). */
bool mx_tick_is_fresh(MxTick *tick);
void mx_tick_note_turn(MxTick *tick);

/**
 * Where that tick found the thread of @pid that the reader has preempted. Some answers can be had
 * only now and then, and *@odds is how many ticks this one stands for.
 */
MxMode mx_tick_mode(MxTick *tick, pid_t pid, double *odds);
