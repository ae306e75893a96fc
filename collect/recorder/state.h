/* What the recorder's rounds and its handling of events share. */
#pragma once

#include "collect/limit/limit.h"
#include "collect/recorder/archive.h"
#include "collect/recorder/backpressure.h"
#include "collect/recorder/kernelmap.h"
#include "collect/recorder/spans.h"
#include "collect/recorder/system.h"

struct MxRecorder {
	MxRecording recording;
	MxProcessTree tree;
	MxAccounting *accounting;
	MxKernelMap *kernel;
	MxSpans *spans;
	MxArchive *archive;
	MxArchiveMode archive_mode;
	MxBackpressure backpressure;
	MxSizeLimit *limit; /* or NULL */
	char *directory;

	int64_t interval, period;
	int64_t horizon, last_horizon;
	bool in_full, adds_cut_point, paused;
	bool sees_every_process, was_throttled;
	uint64_t reader_sample_count;
	uint64_t lost_samples, lost_others;
	unsigned longest_stride;
	MxFrames frames;
	MxSystem system;
};

static inline void mx_recorder_set_time(MxRecorder *recorder, int64_t time)
{
	recorder->recording.round.time = recorder->recording.log.time = MAX(time, 0);
}

static inline void mx_recorder_append_log(MxRecorder *recorder, MxRecordKind kind,
					  const void *record)
{
	mx_stream_append(recorder->recording.log.stream, kind, record);
}
