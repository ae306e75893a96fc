/* Writes each call once, with as much as is known of it. Times are those of the experiment. */
#pragma once

#include "collect/probe/calls/sites.h"
#include "collect/probe/calls/tracefs.h"
#include "collect/recorder/recorder.h"

typedef struct {
	MxRecorder *recorder;
	unsigned event;
	GHashTable *tallies;
	uint64_t without_stack, without_hit; /* the calls that lost one sample, and both */
} MxCallWriter;

void mx_call_writer_init(MxCallWriter *writer, MxRecorder *recorder, unsigned event);

/** Also lets go of the threads of @sites. */
void mx_call_writer_clear(MxCallWriter *writer, MxCallSites *sites);

/** Makes @thread, which has @site at @pc, the one that gets its calls of which only the sum is
 * known. */
void mx_call_writer_place(MxCallWriter *writer, MxCallSite *site, MxLiveThread *thread,
			  uint64_t pc);

/** The two samples of a call, in either order. @thread is NULL if it is not recorded. */
void mx_call_writer_hit(MxCallWriter *writer, MxCallSite *site, MxLiveThread *thread,
			MxCallPoint point, MxSampleRecord sample);
void mx_call_writer_stack(MxCallWriter *writer, MxLiveThread *thread, MxCallPoint point,
			  MxSampleRecord sample);

/** Writes the calls whose stacks will not come. With @in_full, none is on its way. */
void mx_call_writer_flush(MxCallWriter *writer, bool in_full);

/** Writes the calls that the counters of @site have and no sample told of. They must be stopped. */
void mx_call_writer_settle(MxCallWriter *writer, MxCallSite *site, int64_t time);
