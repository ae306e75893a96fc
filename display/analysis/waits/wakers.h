/* Finds the threads that the kernel's ids meant at a time. */
#pragma once

#include "display/query/analysis.h"

typedef struct MxWakers MxWakers;

/** It belongs to @analysis. */
const MxWakers *mx_wakers(MxAnalysis *analysis);

typedef struct {
	const MxThread *thread; /* NULL if it is outside or not known */
	int64_t time;           /* not after the switch, nor before the one before */
} MxWaker;

/** The other thread that caused the switch @at of @thread. */
MxWaker mx_waker_of(const MxWakers *wakers, const MxThread *thread, const MxSwitch *at);

/** The thread that @thread was before an exec, or NULL. */
const MxThread *mx_wakers_before_exec(const MxWakers *wakers, const MxThread *thread);

/** Fails, and says why, if no experiment has wakeups. Warns of each that lacks them. */
bool mx_require_wakeups(MxAnalysis *analysis, GError **error);
