/* One run of `mx collect`. */
#pragma once

#include "collect/output/directory.h"
#include "collect/run/control.h"
#include "collect/run/launch.h"
#include "collect/run/options.h"

typedef struct {
	const MxOptions *options;
	pid_t pid;       /* 0 for the whole system without a command */
	MxLaunch launch; /* if there is a command */
	MxJitSwitch jit_switch;
	MxOutputDirectory output;
	MxControl control;
	int signals;
	int group_listener; /* if there is a command */

	MxCapture *capture;
	MxRecorder *recorder; /* NULL once the recording is over */
	int64_t origin;

	bool paused;
	bool told_to_pause;
	bool has_resumed;
	bool asked_to_stop; /* job control has told mx to stop, which it does once the program has
			     */
	bool told_to_quit;
	unsigned marks;

	bool ended;
	MxOutcome outcome;
} MxRun;

/** Starts recording. Returns 0, or sets @error and returns the exit status. */
int mx_run_start(MxRun *run, const MxOptions *options, GError **error);

/** Pauses or resumes the recording, if that is due. */
void mx_run_update_pause(MxRun *run);

/** Records to the end. If mx started the program, also waits for it and sets the outcome. */
void mx_run_loop(MxRun *run);
