/* The readers' samples, on their way to the recorder's thread. */
#pragma once

#include "collect/event/event.h"

/** An event that owns all that it points to. */
typedef struct {
	MxEvent event;
	MxSnapshot snapshot;
	char name[16];
	bool owns_stacks;
} MxReaderSample;

/** A sample of @tid at @time, of which nothing is known yet. */
MxReaderSample *mx_reader_sample_new(pid_t pid, pid_t tid, int64_t time, int64_t weight);

/** Replaces the stacks of its snapshot, which are borrowed until then, with copies. */
void mx_reader_sample_own_stacks(MxReaderSample *sample);

void mx_reader_sample_free(MxReaderSample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxReaderSample, mx_reader_sample_free)

typedef struct MxSampleQueue MxSampleQueue;

MxSampleQueue *mx_sample_queue_new(void);
void mx_sample_queue_free(MxSampleQueue *queue);

/** Takes @sample, on any thread. It is counted as lost if the recorder is far behind. */
void mx_sample_queue_add(MxSampleQueue *queue, MxReaderSample *sample);

/** Makes all that were added available to mx_sample_queue_report(). */
void mx_sample_queue_refresh(MxSampleQueue *queue);

/** Shows @handle those up to @horizon. Their stacks stay in place until they are reported. */
void mx_sample_queue_peek(const MxSampleQueue *queue, int64_t horizon, MxEventFunc handle,
			  void *context);

/** Reports those up to @horizon, in the order of time. */
void mx_sample_queue_report(MxSampleQueue *queue, int64_t horizon, MxEventFunc handle,
			    void *context);
