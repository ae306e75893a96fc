/* A bar that appears only once reading has taken long, and leaves no trace. */
#pragma once

#include <stdio.h>

#include "display/model/profile.h"

typedef struct {
	FILE *terminal;   /* NULL shows nothing */
	unsigned columns; /* of the terminal */
	unsigned count;   /* of experiments to load */
	int64_t due;      /* when it is drawn next, by g_get_monotonic_time(); 0 between reads */
	bool visible;
} MxProgress;

/** For @count experiments, on standard error if that is a terminal. */
MxProgress mx_progress_new(unsigned count);

/** Shows how much of @experiment has been read, if it is time to. NULL erases the bar of @context.
 */
void mx_progress_show(const MxExperiment *experiment, void *context);
