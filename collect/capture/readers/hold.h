/*
 * Reads a thread from which the reader has taken its CPU, and proves afterwards that it did not
 * run meanwhile, here or on another.
 */
#pragma once

#include "collect/capture/readers/reader.h"
#include "collect/capture/stack/copy.h"
#include "collect/system/proc.h"

/** What a reader keeps of a thread between its samples. */
typedef struct {
	pid_t tid;
	unsigned execs;
	MxStackBounds bounds;
	int schedule_file, stat_file;
	int64_t since;           /* when the hold began */
	MxProcSchedule schedule; /* then, where no switches are recorded */
} MxHeld;

#define MX_HELD_INIT ((MxHeld){ .schedule_file = -1, .stat_file = -1 })

void mx_held_clear(MxHeld *held);

/**
 * Makes @held that of @watched, which at @time was on the CPU of @reader for the last time before
 * that was woken. False if the thread is gone.
 */
bool mx_hold_begin(MxHeld *held, const MxCpuReader *reader, const MxWatchedThread *watched,
		   int64_t time);

/** Whether the thread has not run since, or at least until @sample was read. May give @sample the
 * thread's time and name. */
bool mx_hold_is_unbroken(MxHeld *held, const MxCpuReader *reader, const MxWatchedThread *watched,
			 MxReaderSample *sample);

/** Whether the thread has not run up to the moment that this returns. */
bool mx_hold_still_stands(MxHeld *held, const MxCpuReader *reader, const MxWatchedThread *watched);

/** Gives @sample its heap frames and, if it has registers, its whole stack, which is in @copy. */
void mx_hold_read(MxHeld *held, const MxWatchedThread *watched, MxStackCopy *copy,
		  MxReaderSample *sample);

/**
 * A reader's sample with no more than the heap frames of @watched as it stands now, or NULL if it
 * has none or is not the one that has just left the CPU, or did not stand still.
 */
MxReaderSample *mx_hold_read_heap(MxHeld *held, const MxWatchedThread *watched, MxCpuReader *reader,
				  MxGap gap, int64_t weight);
