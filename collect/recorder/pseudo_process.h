/* Time of the whole system that is counted and never looked into. Each kind is one row. */
#pragma once

#include "collect/recorder/thread.h"

/** Starts as zeros. */
typedef struct {
	MxLiveThread *thread; /* of a process that stands in, from the first sample on */
	uint32_t stack;
} MxPseudoProcess;

/** Adds a sample of @event to the process and function called @name. */
void mx_pseudo_process_add(MxPseudoProcess *pseudo, MxRecording *recording, const char *name,
			   const MxEvent *event, int64_t weight);

void mx_pseudo_process_flush(MxPseudoProcess *pseudo);
void mx_pseudo_process_clear(MxPseudoProcess *pseudo);
