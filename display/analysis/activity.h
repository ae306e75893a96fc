/* How busy the selection was over time, no finer than its samples can tell. */
#pragma once

#include "display/query/analysis.h"

/** A part of one experiment that is selected and was recorded. */
typedef struct {
	int64_t start, end; /* the end is not included */
	int64_t length;     /* without pauses in the recording */
	int64_t cpu;
	uint32_t threads; /* that used it */
} MxBusySlice;

typedef struct {
	int64_t cpu;
	int64_t unsampled;
	int64_t *cpu_by_thread;
	uint64_t samples; /* that saw a stack */
	double worth;     /* how many samples of equal weight would tell as much */
	/** Nine tenths of the CPU time came in samples of about this weight or less. */
	int64_t grain;

	GPtrArray *experiments; /* MxExperiment: those with selected time */
	int32_t usable_cpus;    /* the most that one of them could use; at least 1 */
	int64_t elapsed;        /* summed over them, with @paused */
	int64_t paused;
	int64_t slice;  /* the length of whole ones */
	GArray *slices; /* MxBusySlice, by experiment and time */
} MxActivity;

MxActivity *mx_activity_measure(MxAnalysis *analysis, GError **error);

/** How many CPUs were busy in @slice, to the nearest whole one. */
int32_t mx_activity_cpus(const MxActivity *activity, const MxBusySlice *slice);

/**
 * The shortest duration of at least @least that is one of @steps, which go from 10 to below 100
 * and end in 0, times a power of ten.
 */
int64_t mx_round_duration(int64_t least, const int *steps);

void mx_activity_free(MxActivity *activity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxActivity, mx_activity_free)
