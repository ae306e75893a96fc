/* One run of `mx collect`. */
#pragma once

#include "collect/output/directory.h"
#include "collect/run/control.h"
#include "collect/run/launch.h"
#include "collect/run/options.h"
#include "collect/walk/hotspot/inlining_log.h"

typedef struct {
	const MxOptions *options;
	pid_t pid;       /* 0 for the whole system without a command */
	MxLaunch launch; /* if there is a command */
	MxJitSwitch jit_switch;
	MxInliningLog *inlining; /* or NULL */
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
	bool asked_to_stop; /* by job control; mx does once the program has */
	bool told_to_quit;
	unsigned marks;

	bool ended;
	MxOutcome outcome;
} MxRun;

/** Starts recording, with the program held before its exec. */
bool mx_run_start(MxRun *run, const MxOptions *options, GError **error);

/** Lets the program go. Returns 0, or takes the start back, sets @error and returns the status. */
int mx_run_release(MxRun *run, GError **error);

/** Pauses or resumes the recording, if that is due. */
void mx_run_update_pause(MxRun *run);

/** Records to the end. Returns the pids that run on unrecorded, or NULL. */
GArray *mx_run_record(MxRun *run, MxSummary *summary);

/** If mx started the program, waits for it and sets the outcome. */
void mx_run_await_program(MxRun *run);
