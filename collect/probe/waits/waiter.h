/*
 * Adds up the time that one thread is not on a CPU. Context switches say exactly how long each wait
 * is, but only those that mx finds in progress have a stack. One that is shorter than the gap
 * between mx's polls is found by chance, and stands for its like. Times are those of the
 * experiment.
 */
#pragma once

#include "collect/probe/waits/cause.h"

typedef struct {
	uint32_t stack, label;
	MxWaitCause cause;
} MxWaitPlace;

typedef struct {
	MxLiveThread *thread; /* a reference */
	unsigned first_event;
	MxThreadState state;
	bool is_guess; /* no switch has been seen that would tell its state */
	int64_t since, accounted_until;

	/* Of the wait in progress. */
	bool caught;
	int64_t held_at; /* when ptrace last had it stopped */
	MxWaitPlace place;
	int64_t caught_at, gap;

	/* A preemption that may be mx's own, which is no wait of the program's. */
	int64_t preempted_at; /* or 0 */
	int preempted_on;
	int64_t excused; /* how long a reader has had its CPU since then */

	/* What is not written yet. */
	GArray *tallies;
	int64_t pool, pool_since; /* the short waits that were missed */
	double pool_wakes;
	int64_t delay; /* how much of the kernel's count of time without a CPU is accounted for */
	int64_t clock; /* what its CPU clock would read now, if nothing had been stolen */
	bool has_run;  /* since that was last checked */

	/* For the caller. */
	MxStackBounds bounds;
	bool is_deep;
	MxWaitPlace last_call;
} MxWaiter;

/** Its samples are of the event @first_event plus their cause. Its state starts as a guess. */
MxWaiter *mx_waiter_new(MxLiveThread *thread, unsigned first_event, int64_t time);
void mx_waiter_free(MxWaiter *waiter);

/** Forgets its state, and what it has waited since that was last accounted for. */
void mx_waiter_restart(MxWaiter *waiter, int64_t time);

/** The thread @creator has just made it. */
void mx_waiter_begin(MxWaiter *waiter, pid_t creator, int64_t time);

void mx_waiter_switch(MxWaiter *waiter, MxThreadState state, int64_t time, int cpu);

/** The same for a switch that the kernel has told of, which a reader may have caused. */
void mx_waiter_take_switch(MxWaiter *waiter, MxThreadState state, int64_t time, int cpu);

/** Records that the thread @waker, or if 0 an interrupt, has ended its wait. */
void mx_waiter_wake(MxWaiter *waiter, pid_t waker, int64_t time);

/** It was at @place up to @time, in a poll that came @gap after the last one. */
void mx_waiter_catch(MxWaiter *waiter, const MxWaitPlace *place, int64_t time, int64_t gap);

/** Writes its waits up to @time. With @in_full it holds none back for a stack yet to be found. */
void mx_waiter_flush(MxWaiter *waiter, int64_t time, bool in_full);
