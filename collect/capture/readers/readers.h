/*
 * A thread of mx for each CPU, which samples by taking that CPU from the program for a moment. The
 * thread that had it stands still meanwhile, though it gets no signal and has no tracer.
 */
#pragma once

#include "collect/capture/readers/reader.h"

typedef struct MxReaders MxReaders;

typedef struct {
	const GArray *cpus;        /* int */
	const GPtrArray *samples;  /* a ring for each, or NULL to sample without perf */
	const GPtrArray *switches; /* likewise, or NULL to look for threads in /proc */
	int64_t interval;
	size_t stack_bytes;
	bool has_default_interval, kernel_frames, reports_preemptions;
} MxReaderSettings;

/** They rest at first. The rings must outlive them. Free with mx_readers_free(). */
MxReaders *mx_readers_new(const MxReaderSettings *settings);

MxReaderShared *mx_readers_shared(MxReaders *readers);

/** Their threads are started when they first work. */
void mx_readers_set_working(MxReaders *readers, bool working);

bool mx_readers_have_started(const MxReaders *readers);

/** Whether a reader is at work on @cpu. */
bool mx_readers_cover(const MxReaders *readers, int cpu);

/** Whether every CPU that mx may use has got its thread. */
bool mx_readers_are_complete(const MxReaders *readers);

/** Allows ptrace stops, or waits for the last to end. */
void mx_readers_allow_stops(MxReaders *readers, bool allowed);

void mx_readers_free(MxReaders *readers);
