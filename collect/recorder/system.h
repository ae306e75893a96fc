/* Takes the samples of a recording of the whole system, which come from CPUs and not from threads.
 */
#pragma once

#include "collect/recorder/kernelmap.h"
#include "collect/recorder/recorder.h"

/** Time that is counted and never looked into, as one row. Starts as zeros. */
typedef struct {
	MxLiveThread *thread; /* of a process that stands in, from the first sample on */
	uint32_t stack;
} MxPseudoProcess;

/** Starts as zeros, but for its first two members. */
typedef struct {
	MxRecorder *recorder;
	MxKernelMap *kernel;
	MxPseudoProcess own, outside;
	unsigned skipped;
	bool told_of_python;
} MxSystem;

/** Takes a SAMPLE, OWN or OUTSIDE @event, of which one in @stride is recorded. */
void mx_system_sample(MxSystem *system, const MxEvent *event, unsigned stride);

void mx_system_flush(MxSystem *system);
void mx_system_clear(MxSystem *system);
