/* Starts the program, held at a gate until it is being watched. */
#pragma once

#include <signal.h>

#include "collect/recorder/recorder.h"

typedef struct {
	pid_t pid;
	int gate;
	GHashTable *earlier_children; /* that mx has from before its exec */
} MxLaunch;

/**
 * Forks, before mx has changed anything that a child inherits. From then on the program alone has
 * the descriptors that mx inherited, but for standard error. @environment has
 * `VARIABLE=VALUE` strings for the program, and @mask its blocked signals, or is NULL for those of
 * mx.
 */
bool mx_launch_fork(MxLaunch *launch, char **command, const GPtrArray *environment,
		    const sigset_t *mask, GError **error);

/** Lets the program exec. Returns 0, or the errno of an exec that failed. */
int mx_launch_release(MxLaunch *launch);

/** Reaps the program. One that was never released exits without having run. */
void mx_launch_reap(MxLaunch *launch);

/** Reaps the orphans that mx has adopted and that have exited. Their time is the program's. */
void mx_launch_reap_orphans(const MxLaunch *launch);

/** Whether the program has ended. It stays a zombie, whose clock can be read, until reaped. */
bool mx_launch_has_ended(const MxLaunch *launch, MxOutcome *outcome);

/** The signal that the program is stopped by, or 0. */
int mx_launch_stop_signal(const MxLaunch *launch);
