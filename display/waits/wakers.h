/* Finds the threads that the kernel's ids meant at a time. */
#pragma once

#include "display/model/analysis.h"

typedef struct MxWakers MxWakers;

/** It belongs to @analysis. */
const MxWakers *mx_wakers(MxAnalysis *analysis);

/** The last thread of @experiment with @tid that started before @time, or NULL. */
const MxThread *mx_wakers_find(const MxWakers *wakers, const MxExperiment *experiment, int64_t tid,
			       int64_t time);

/** The other thread that caused the switch @at of @thread, or NULL. */
const MxThread *mx_waker_of(const MxWakers *wakers, const MxThread *thread, const MxSwitch *at);

/** Fails, and says why, if no experiment has wakeups. Warns of each that lacks them. */
bool mx_require_wakeups(MxAnalysis *analysis, GError **error);
