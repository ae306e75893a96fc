/* Reads the streams of a process's threads, several at once. */
#pragma once

#include "display/load/loader.h"

/** One thread's file. While it is read, it changes nothing but itself and its thread. */
typedef struct {
	MxThread *thread;
	char *file;          /* relative to the experiment */
	bool declared;       /* the process has a record of the thread */
	int64_t first, last; /* the times whose samples are wanted */

	uint32_t last_stack, last_label; /* the highest ids in the samples */
	uint64_t sample_records, switch_records, nonsense;
	int64_t duration;
	int16_t last_cpu;
	MxStreamHealth health;
	GError *problem; /* why the file can't be read */
} MxThreadStream;

/** An array of them, which clears its elements. */
GArray *mx_thread_streams_new(void);

/** Adds the threads of @process, and their files to @streams. */
bool mx_load_threads(MxLoader *loader, MxProcess *process, const char *directory, GArray *streams,
		     GError **error);

typedef struct MxSampleLoad MxSampleLoad;

/** Lets other threads begin on @streams, which must not be touched until the finish. */
MxSampleLoad *mx_sample_load_start(MxLoader *loader, GArray *streams);

/** Reads some of the streams, and returns the highest id of a stack in their samples. */
uint32_t mx_sample_load_begin(MxSampleLoad *load);

/**
 * Reads what is left, adds it to the experiment's counts and losses, and frees @load. The stacks
 * of the samples are still the process's own ids. Fails if the watcher does, or past a limit.
 */
bool mx_sample_load_finish(MxSampleLoad *load, GError **error);

/** In place of the finish. */
void mx_sample_load_abandon(MxSampleLoad *load);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxSampleLoad, mx_sample_load_abandon)

/** Appends to the switches of the thread of @stream. */
void mx_load_switches(MxThreadStream *stream, const MxSwitchRecord *records, size_t count);

/** Turns the stacks of the samples of @streams into indexes in the profile. */
bool mx_link_samples(MxLoader *loader, GArray *streams, const MxProcessIds *ids, GError **error);

/** Of the stacks from @first on, may keep only those that the linked samples of @streams need. */
void mx_prune_stacks(MxRecorded *recorded, const GArray *streams, uint32_t first);
