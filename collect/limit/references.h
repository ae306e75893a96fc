/* Finds which of a process's definitions from before an epoch are still needed after it. */
#pragma once

#include "collect/limit/cut_point.h"
#include "collect/limit/stream_filter.h"

typedef struct MxNeeds MxNeeds;

/** @process, as it was at @time, must outlive it. Free with mx_needs_free(). */
MxNeeds *mx_needs_new(const MxEpochProcess *process, int64_t time);
void mx_needs_free(MxNeeds *needs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxNeeds, mx_needs_free)

/** Takes a sample that stays. */
void mx_needs_add_sample(MxNeeds *needs, const MxSampleRecord *sample);

/** After the last of those, drops the other definitions from the process's @directory. */
void mx_needs_trim(MxNeeds *needs, MxSieve *sieve, const char *directory);
