/*
 * Turns captured events into an experiment. It works in rounds: begin one, hand it the events up to
 * the horizon that this returns, and end it.
 */
#pragma once

#include "collect/capture/capture.h"
#include "collect/recorder/tree.h"

typedef enum {
	MX_ARCHIVE_NONE,
	MX_ARCHIVE_SAMPLED,
	MX_ARCHIVE_MAPPED,
} MxArchiveMode;

typedef struct {
	const char *directory;
	const MxManifest *manifest; /* gives the clocks and the intervals */
	pid_t root;
	MxFollow follow;
	MxJitSwitch *jit_switch; /* must outlive the recorder */
	MxArchiveMode archive;
	int64_t size_limit; /* in bytes, or 0 */
	MxParallelWalkSettings parallel;
	bool walks_java;
	int64_t capacity; /* how long the capture can wait for a round */
	bool by_ptrace;
	bool sees_every_process;
} MxRecorderSettings;

/** How the program ended, if mx saw it. */
typedef struct {
	int exit_status; /* or -1 */
	int signal;
	int64_t tree_time; /* its CPU time and that of the children it waited for, or 0 */
	uint64_t peak_bytes;
} MxOutcome;

typedef struct {
	int64_t duration;
	int64_t sampled_ns, unsampled_ns;
	unsigned processes;
	GPtrArray *warnings;
} MxSummary;

void mx_summary_clear(MxSummary *summary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxSummary, mx_summary_clear)

typedef struct MxRecorder MxRecorder;

/** Writes the manifest into the existing directory. End with mx_recorder_finish(). */
MxRecorder *mx_recorder_new(const MxRecorderSettings *settings, GError **error);

/**
 * Returns the horizon. A round that is @in_full accounts for all CPU time up to there, as the last
 * before a pause, a resumption or the end must. @outcome is NULL while the program runs.
 */
int64_t mx_recorder_begin_round(MxRecorder *recorder, bool in_full, const MxOutcome *outcome);

/** Has the round's samples walked on several threads, if they are many. The drain comes next. */
void mx_recorder_look_ahead(MxRecorder *recorder, MxCapture *capture, int64_t horizon);

/** Where events go. */
MxSink mx_recorder_sink(MxRecorder *recorder);

/** Moves the recorder's time to that of @event, and returns its thread if that is recorded. */
MxLiveThread *mx_recorder_thread(MxRecorder *recorder, const MxEvent *event);

/** The id of the stack of @snapshot. With @is_new, it was taken after the round began. */
uint32_t mx_recorder_walk(MxRecorder *recorder, MxLiveThread *thread, const MxSnapshot *snapshot,
			  bool is_new);

/** Room for the frames of one stack, which holds those of the last walk. */
MxFrames *mx_recorder_frames(MxRecorder *recorder);

MxProcessTree *mx_recorder_tree(MxRecorder *recorder);

void mx_recorder_end_round(MxRecorder *recorder);

void mx_recorder_set_paused(MxRecorder *recorder, bool paused);

/** mx has been stopped, while the program may have run on. */
void mx_recorder_note_stop(MxRecorder *recorder);

void mx_recorder_mark(MxRecorder *recorder, const char *name);

/** Records the spans that a process writes to the region @key of @fd, which must stay open. */
void mx_recorder_follow_spans(MxRecorder *recorder, int fd, uint64_t key);

/** The experiment's directory. */
const char *mx_recorder_directory(const MxRecorder *recorder);

MxLog *mx_recorder_log(MxRecorder *recorder);

/** Whether nothing more can be written. */
bool mx_recorder_has_failed(MxRecorder *recorder);

/** The root and those of its descendants that still run, as pid_t. */
GArray *mx_recorder_running(const MxRecorder *recorder);

/** Completes the experiment and frees @recorder. What went wrong is in the summary's warnings. */
void mx_recorder_finish(MxRecorder *recorder, const MxOutcome *outcome, MxSummary *summary);
