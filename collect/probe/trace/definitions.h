/* The stacks and labels that the hashes and addresses in one process image's messages stand for. */
#pragma once

#include "collect/probe/trace/sites.h"

/** What all images share. */
typedef struct {
	int events[MX_TRACE_EVENTS]; /* the manifest's number of each, or -1 */
	int64_t origin;
	int64_t lost_free; /* by CLOCK_MONOTONIC, when the message of a free was last lost */
	MxFrames *frames;
	bool leaves_runtime_locks; /* to the waits probe */
	bool lags_on_mappings;     /* the capture looks for them only now and then */
} MxTraceShared;

typedef struct MxTraceDefinitions MxTraceDefinitions;

/** @shared and @process must outlive it. */
MxTraceDefinitions *mx_trace_definitions_new(const MxTraceShared *shared, MxLiveProcess *process);
void mx_trace_definitions_free(MxTraceDefinitions *definitions);

/** Learns from a message of the kinds that have @more. */
void mx_trace_definitions_take(MxTraceDefinitions *definitions, MxLiveThread *thread,
			       const MxMessage *message, const void *more);

/** The hash by which it knows the stack of the call in @message. */
uint64_t mx_trace_definitions_stack(const MxTraceDefinitions *definitions,
				    const MxLiveThread *thread, const MxMessage *message);

/** Gives a new @site its stack and label, and says whether it is left out. */
void mx_trace_definitions_describe(MxTraceDefinitions *definitions, MxTraceSite *site);
