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
} MxCallBook;

void mx_call_book_init(MxCallBook *book, MxRecorder *recorder, unsigned event);

/** Also lets go of the threads of @sites. */
void mx_call_book_clear(MxCallBook *book, MxSites *sites);

/** Makes @thread, which has @site at @pc, the one that gets its calls of which only the sum is
 * known. */
void mx_call_book_place(MxCallBook *book, MxSite *site, MxThread *thread, uint64_t pc);

/** The two samples of a call, in either order. @thread is NULL if it is not recorded. */
void mx_call_book_hit(MxCallBook *book, MxSite *site, MxThread *thread, MxCallPoint point,
		      MxSampleRecord sample);
void mx_call_book_stack(MxCallBook *book, MxThread *thread, MxCallPoint point,
			MxSampleRecord sample);

/** Writes the calls whose stacks will not come. With @in_full, none is on its way. */
void mx_call_book_flush(MxCallBook *book, bool in_full);

/** Writes the calls that the counters of @site have and no sample told of. They must be stopped. */
void mx_call_book_settle(MxCallBook *book, MxSite *site, int64_t time);
