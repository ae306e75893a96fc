/*
 * A reader's sample says where a thread was at a random instant, but not how long it has run. So
 * readers' samples wait until the accounting knows, and then share the true time. A thread or a
 * process that has lived for only a few intervals has too few for that, and those of one program
 * share their time in a pool.
 */
#pragma once

#include "collect/recorder/thread.h"

/** Samples whose weights count only in relation to each other. Starts as zeros. */
typedef struct {
	GArray *entries;
	int64_t weight; /* of all */
	int64_t since;  /* when the first came */
} MxEstimates;

/** With @is_unseen, its stack only says why there is none. */
void mx_estimates_add(MxEstimates *estimates, MxLiveThread *thread, const MxSampleRecord *sample,
		      bool is_unseen);

/** Whether there are enough of them, or they have waited long enough at @time. */
bool mx_estimates_are_due(const MxEstimates *estimates, int64_t time);

/** Records them with @amount of time in all. Returns what is more than they can stand for. */
int64_t mx_estimates_pay(MxEstimates *estimates, int64_t amount);

typedef struct MxPools MxPools;

MxPools *mx_pools_new(void);

void mx_pools_free(MxPools *pools);

/** Takes the @samples of @thread, and the @amount of time that it used up to @time. */
void mx_pools_add(MxPools *pools, MxLiveThread *thread, MxEstimates *samples, int64_t amount,
		  int64_t time);

/** Pays those that are due at @time, or all. A pool with less than @least joins the others. */
void mx_pools_settle(MxPools *pools, int64_t time, int64_t least, bool in_full);
