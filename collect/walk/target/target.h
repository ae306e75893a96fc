/* Everything needed to turn the snapshots of one process image into frames. */
#pragma once

#include "collect/output/log.h"
#include "collect/walk/target/jitmap.h"
#include "collect/walk/target/runtime.h"

/** A round is one pass over the captured events. Its samples were all taken before it began. */
typedef struct {
	uint64_t number; /* from 1 */
	int64_t time;    /* of the event at hand, since the experiment began */
	int64_t origin;  /* when the experiment began, by CLOCK_MONOTONIC */
} MxRound;

/** Where a physical frame is. */
typedef struct {
	uint64_t address; /* in its current instruction */
	uint64_t sp;
} MxFramePlace;

typedef struct MxJit MxJit;

struct MxTarget {
	const MxRound *round;
	MxLog *log;
	MxStream *events;
	unsigned process; /* its number in the experiment */
	MxMemory memory;
	MxRuntime ignored; /* walked as if it were native code */
	int64_t born;      /* when the image began, by CLOCK_MONOTONIC */
	struct MxJitSwitch *jit_switch;

	MxJit *jit;
	MxSpace *space;
	MxJitMap *jitmap;
	MxRuntimeWalker *runtimes[MX_RUNTIMES]; /* NULL for those that it lacks */
	bool seen[MX_RUNTIMES];
	GArray *places;       /* of the last walk's frames, if a runtime interleaves; else NULL */
	GHashTable *inferred; /* as an object has, for generated code */
	MxStackView stack;
	uint64_t
		needed_stack; /* by the last walk, in bytes; UINT64_MAX if its copy was too short */
	uint64_t walked_round;
	uint64_t map_changes;
	MxMappedObjects *objects; /* NULL until something is mapped */
	bool knows_former_files;  /* has read /proc/PID/maps for text that has moved */

	/* A read-only copy walks on another thread, and so must change nothing shared. */
	bool is_read_only, gave_up;
};

static inline MxRuntimeWalker *mx_target_runtime_at(const MxTarget *target, uint64_t pc)
{
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++) {
		MxRuntimeWalker *runtime = target->runtimes[id];

		if (runtime && runtime->code_start <= pc && pc < runtime->code_end)
			return runtime;
	}
	return NULL;
}

/** Whether @target is a read-only copy. If so, it gives up its walk. */
static inline bool mx_target_gives_up(MxTarget *target)
{
	target->gave_up = target->is_read_only;
	return target->is_read_only;
}

/** Add a line about its process to the log. */
#define mx_target_note(target, ...) mx_log_note((target)->log, (target)->process, __VA_ARGS__)
#define mx_target_warn(target, ...) mx_log_warn((target)->log, (target)->process, __VA_ARGS__)
