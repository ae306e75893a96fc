/* One thread of a process image, and its stream of samples. */
#pragma once

#include "collect/recorder/naming.h"
#include "collect/recorder/process.h"

struct MxLiveThread {
	MxLiveProcess *process; /* holds a reference */
	MxThreadRecord record;
	char kernel_name[16];
	MxNaming naming;
	MxStream *samples; /* NULL until there is one */
	MxStackPath *last_path;
	uint32_t last_stack;    /* of its last sample of CPU time, or 0 */
	uint32_t blocked_stack; /* the last that it was found waiting in, or 0 */
	MxRuntimeThread states[MX_RUNTIMES];

	/* Samples passed over while the recorder was behind; the next one carries their weight. */
	unsigned skipped;
	int64_t skipped_weight;
};

/** Starts a thread, of which @process holds the reference. */
MxLiveThread *mx_thread_new(MxLiveProcess *process, pid_t tid, const char *name);

MxLiveThread *mx_thread_ref(MxLiveThread *thread);
void mx_thread_unref(MxLiveThread *thread);

/** Walks @snapshot on from the kernel's @frames, and returns the id of the stack. */
uint32_t mx_thread_walk(MxLiveThread *thread, const MxSnapshot *snapshot, MxFrames *frames);

/** The record of CPU time in the @stack that has just been walked for @event. */
MxSampleRecord mx_thread_describe(MxLiveThread *thread, const MxEvent *event, int64_t weight,
				  uint32_t stack);

/** Records such a @sample. With @is_unseen, its stack only says why there is none. */
void mx_thread_add_time(MxLiveThread *thread, const MxSampleRecord *sample, bool is_unseen);

/** Adds a @record of @kind to its stream. */
void mx_thread_append(MxLiveThread *thread, MxRecordKind kind, const void *record);

/** Records CPU time that no sample saw. */
void mx_thread_charge(MxLiveThread *thread, int64_t time, int64_t weight, MxUnsampledCause cause);

/** Writes its samples, after what they refer to. */
void mx_thread_flush(MxLiveThread *thread);

/** Records its end, and drops its process's reference. */
void mx_thread_end(MxLiveThread *thread);
