/* Walks the saved moments of a process, as the recorder would walk the process. */
#pragma once

#include "collect/walk/jit/switch.h"
#include "collect/walk/walker.h"

/* A snapshot: its tid, its MxRegisters and its thread pointer. */
#define MX_THREAD_TYPE "(iayt)"
/* Its time, the threads, and the pages that the walkers read, by address. */
#define MX_MOMENT_TYPE "(xa" MX_THREAD_TYPE "a(tay))"
/* Start, size, offset, inode, path and build id. */
#define MX_MAP_TYPE "(tttt^&ay^&ay)"
/* A file from `capture` has the origin of the times, the mappings and the moments. */
#define MX_IMAGE_TYPE "(xa(ttttayay)a" MX_MOMENT_TYPE ")"

typedef struct {
	MxTarget target;
	MxRound round;
	MxLog log;
	MxJitSwitch jit_switch;
	MxWriter *writer;
	MxStream *stream;
	GHashTable *runtime_states; /* of the runtimes, by tid */
	MxFrames frames;
	size_t runtime_frames, named_threads; /* how many the runtimes have found so far */
} MxReplay;

MxMappedObjects *mx_replay_objects_new(void);

/** The walkers read through @memory, and what they record is thrown away. */
MxReplay *mx_replay_new(MxMemory memory, int64_t origin);

/** Gives the target the @maps, an array of MX_MAP_TYPE. */
void mx_replay_map(MxReplay *replay, MxMappedObjects *objects, GVariant *maps);

/** A round at @time with a sample of each of @threads, an array of MX_THREAD_TYPE. */
void mx_replay_round(MxReplay *replay, int64_t time, GVariant *threads);

void mx_replay_free(MxReplay *replay);
