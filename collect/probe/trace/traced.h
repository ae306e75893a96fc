/* Turns the messages of one process image into samples. */
#pragma once

#include "collect/probe/trace/definitions.h"

typedef struct MxTraced MxTraced;

/** @shared must outlive it. */
MxTraced *mx_traced_new(const MxTraceShared *shared, MxLiveProcess *process);

/** Takes a message of @thread, while the process is still recorded. */
void mx_traced_take(MxTraced *traced, MxLiveThread *thread, const MxMessage *message,
		    const void *more);

/** Deals with the messages that it has put off. Due before any of their threads ends. */
void mx_traced_catch_up(MxTraced *traced);

/** Writes the sums of the span, if that has ended by @time or if it is wanted @in_full. */
void mx_traced_flush(MxTraced *traced, int64_t time, bool in_full);

/** Writes all that is left, and frees it. */
void mx_traced_finish(MxTraced *traced);
