/* Opens experiments, even damaged ones and ones still being written. It writes nothing in them. */
#pragma once

#include "display/load/clocks.h"
#include "display/model/interrupt.h"

/* A profile past one of these limits is refused. */
#define MX_MAX_SAMPLES (1 << 29) /* with context switches */
#define MX_MAX_SPANS (1 << 28)
#define MX_MAX_DEFINITIONS (1 << 26) /* of stacks, frames, and each kind that they refer to */
#define MX_MAX_ITEMS (1 << 22)       /* of threads, objects, periods, marks, notes, GC pauses */
#define MX_MAX_TEXT_BYTES (1 << 30)  /* of names, in one experiment */

/** Adds the experiment at @path to the last group of @profile, with only its manifest so far. */
MxExperiment *mx_load_add(MxProfile *profile, const char *path, GError **error);

/**
 * Reads all but the samples of the experiments that have been added, and indexes those. Their
 * `warnings` and `damage` say what is missing. After a failure, @profile can only be freed.
 */
bool mx_load_added(MxProfile *profile, MxAlignment alignment, const MxInterrupt *interrupt,
		   GError **error);

/** Both for one experiment, whose samples it also checks, so that its `damage` is complete. */
bool mx_load_checked(MxProfile *profile, const char *path, GError **error);

/** Gives the threads their spans, unless they have them. Opening leaves that out. */
bool mx_load_spans(MxProfile *profile, const MxInterrupt *interrupt, GError **error);
