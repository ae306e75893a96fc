/*
 * Shares the threads out between perf's inherited clock, which costs least, and the readers. They
 * get those that must stand still. They get all, and the clock stops, while those use much of the
 * time, or while so many threads end that the clock would miss much: each takes with it the part
 * of an interval that it has used, and may take its parent's.
 */
#pragma once

#include "collect/capture/perf/events.h"
#include "collect/capture/readers/readers.h"

typedef struct {
	MxReaders *readers;
	MxPerfEvents *event_sets; /* NULL if there are none */
	bool may_take_all;

	int64_t lead;  /* of the time of the threads that must stand still, over the others' */
	int64_t waste; /* what the clock would have missed, beyond a tolerable part */
	bool for_lead, for_waste, takes_all;
} MxSamplerChoice;

/** Whether @sample, of the clock, is of a thread that the readers sample. */
bool mx_sampler_choice_passes_over(const MxSamplerChoice *choice, const MxEvent *sample);

/** Learns from an @event that the sink has handled, and from what its process now @requirements. */
void mx_sampler_choice_follow(MxSamplerChoice *choice, const MxEvent *event,
			      const MxWalkRequirements *requirements);

/** Acts on that. Called after every round. */
void mx_sampler_choice_update(MxSamplerChoice *choice, int64_t now, bool paused);
