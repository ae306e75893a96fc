/*
 * Walks the samples of a busy round ahead of time, on several threads. The recorder then takes the
 * events in their order as always, and walks only what the parallel walk could not.
 */
#pragma once

#include "collect/walk/walker.h"

#define MX_MAX_WALKERS 64

typedef struct {
	unsigned
		walkers; /* threads, with the recorder's own; 0 to go by the machine and the load */
	bool checks;     /* the recorder walks all the same, and compares */
} MxParallelWalkSettings;

typedef struct MxParallelWalk MxParallelWalk;

/** NULL if one thread is to do it all. End with mx_parallel_walk_finish(). */
MxParallelWalk *mx_parallel_walk_new(MxParallelWalkSettings settings, unsigned cpus);

/** Whether it walks all samples sooner than one thread walks one in every @stride. */
bool mx_parallel_walk_is_faster(const MxParallelWalk *parallel, unsigned stride);

/** Takes a sample of this round. The stack of @snapshot must stay in place until it is walked. */
void mx_parallel_walk_offer(MxParallelWalk *parallel, MxTarget *target, const MxSnapshot *snapshot,
			    int64_t time);

/** Walks what was offered, if that is worth it, and returns when it is done. */
void mx_parallel_walk_run(MxParallelWalk *parallel);

/** As mx_target_walk(), but with the frames that @parallel, which may be NULL, has found. */
void mx_parallel_walk_frames(MxParallelWalk *parallel, MxTarget *target, const MxSnapshot *snapshot,
			     MxRuntimeThread *states, MxFrames *frames);

/** Forgets the samples of the round. */
void mx_parallel_walk_end_round(MxParallelWalk *parallel);

/** Notes in @log what it did, and frees @parallel. */
void mx_parallel_walk_finish(MxParallelWalk *parallel, MxLog *log);
