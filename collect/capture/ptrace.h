/*
 * Capture by ptrace: on a clock of its own, stops each thread that is using a CPU, copies it, and
 * lets it go. It learns of threads from the events of perf or of the census.
 */
#pragma once

#include "collect/capture/stops.h"

typedef struct MxPtrace MxPtrace;

/** Samples processes whose need is at least @least. @stops and @sink must outlive it. */
MxPtrace *mx_ptrace_new(MxStops *stops, int64_t interval, MxNeed least, const MxSink *sink);
void mx_ptrace_free(MxPtrace *ptrace);

/** Learns from an event that the sink has handled. */
void mx_ptrace_follow(MxPtrace *ptrace, const MxEvent *event);

/** Whether it samples the process @pid. */
bool mx_ptrace_takes(const MxPtrace *ptrace, pid_t pid);

/** Whether it samples every process that is recorded. */
bool mx_ptrace_takes_all(const MxPtrace *ptrace);

/** When it next wants mx_ptrace_tick(), by CLOCK_MONOTONIC. */
int64_t mx_ptrace_deadline(const MxPtrace *ptrace);

/** Samples the threads that are using a CPU. */
void mx_ptrace_tick(MxPtrace *ptrace);

/** Samples the threads that were slow to stop. */
void mx_ptrace_serve(MxPtrace *ptrace);
