#pragma once

#include "display/load/portion.h"

/* A profile past one of these limits is refused. */
#define MX_MAX_SAMPLES (1 << 28)
#define MX_MAX_SWITCHES (1 << 28)
#define MX_MAX_DEFINITIONS (1 << 26) /* of stacks, frames, and each kind that they refer to */
#define MX_MAX_ITEMS (1 << 22)       /* of threads, objects, periods, marks, notes, GC pauses */
#define MX_MAX_TEXT_BYTES (1 << 30)  /* of names, in one experiment */

/**
 * Adds the experiment at @path, even one that is damaged or still being written, to @profile. Its
 * `warnings` and `damage` say what is missing. After a failure, @profile can only be freed.
 */
bool mx_load_experiment(MxProfile *profile, const char *path, GError **error);

/** Called often with the experiment as far as it is loaded. Returning false ends the load. */
typedef bool (*MxLoadWatcher)(const MxExperiment *experiment, void *context, GError **error);

/**
 * The same, but @shift later, and it may leave out the samples and stacks that are not in
 * @portion, and say nothing of damage to them. @portion and @watcher may be NULL.
 */
bool mx_load_portion(MxProfile *profile, const char *path, int64_t shift, const MxPortion *portion,
		     MxLoadWatcher watcher, void *context, GError **error);
