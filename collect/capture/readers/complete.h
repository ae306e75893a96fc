/* Adds to a sample of perf's what can be read only from a thread that stands still. */
#pragma once

#include "collect/capture/readers/hold.h"
#include "collect/capture/readers/latency.h"

/** A kernel that is not preemptible lets the reader in when it is done, or about to sleep. */
#define MX_KERNEL_PATIENCE MX_MILLISECOND

typedef struct {
	MxCpuReader *reader;
	MxLatency waking; /* from a sample until the reader runs */
	double late_part; /* of the recent samples */
	MxStackCopy stack;
} MxCompleter;

/**
 * The sample for @event, which has woken the reader. It joins nothing that is of another instant.
 * Whether the reader comes late does not depend on where the thread is, so while that is rare, such
 * a sample is dropped, and this is NULL.
 */
MxReaderSample *mx_complete_sample(MxCompleter *completer, MxHeld *held,
				   const MxWatchedThread *watched, const MxEvent *event,
				   int64_t weight);
