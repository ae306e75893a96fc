/* Time of the whole system that is counted and never looked into. Each kind is one row. */
#pragma once

#include "collect/recorder/thread.h"

/** Starts as zeros. */
typedef struct {
	MxThread *thread; /* of a process that stands in, from the first sample on */
	uint32_t stack;
} MxBulk;

/** Adds a sample of @event to the process and function called @name. */
void mx_bulk_add(MxBulk *bulk, MxRecording *recording, const char *name, const MxEvent *event,
		 int64_t weight);

void mx_bulk_flush(MxBulk *bulk);
void mx_bulk_clear(MxBulk *bulk);
