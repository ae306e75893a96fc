/* A bar that appears only once a load has taken long, and leaves no trace. */
#pragma once

#include <stdio.h>

#include "display/model/profile.h"

typedef struct {
	FILE *terminal;   /* NULL shows nothing */
	unsigned columns; /* of the terminal */
	unsigned count;   /* of experiments to load */
	int64_t due;      /* when it is drawn next, by g_get_monotonic_time() */
	bool visible;
} MxProgress;

/** For @count experiments, on standard error if that is a terminal. */
MxProgress mx_progress_start(unsigned count);

/** Shows how much of @experiment has been read, if it is time to. */
void mx_progress_update(MxProgress *progress, const MxExperiment *experiment);

void mx_progress_erase(MxProgress *progress);
