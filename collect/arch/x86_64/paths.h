/* Runs each instruction that can be reached once, with symbols, and those behind calls last. */
#pragma once

#include "collect/arch/x86_64/machine.h"

typedef struct {
	MxEmulation state;
	uint64_t call_sp; /* at the first call on the way; 0 if there was none */
	bool has_called;  /* since its start, and so may have run off its function */
} MxPath;

typedef enum {
	MX_PATH_NONE_LEFT,
	MX_PATH_AT_GOAL,
	MX_PATH_RETURNS,
	MX_PATH_TAIL_CALLS, /* through the linkage table */
	MX_PATH_JUMPS,      /* to where can't be told */
	MX_PATH_JUMPS_FAR,  /* and will go on there */
	MX_PATH_ABANDONED,
} MxPathEnd;

typedef struct {
	MxCodeRange code;
	uint64_t goal;            /* or 0 */
	const MxRegisters *hints; /* a sample's, for where a computed jump leads; or NULL */
	unsigned steps_left;

	uint64_t first;
	uint64_t lowest, highest; /* of the addresses so far */
	MxPath path;              /* the one that has just ended */
	bool disagree;            /* two without calls have met with frames of other sizes */
	GQueue pending;
	GHashTable *seen; /* addresses, to the stack pointer there */
	MxCodeWindow window;
} MxPaths;

/** Completes @paths, whose members up to @steps_left are set. Register N starts as symbol N. */
void mx_paths_start(MxPaths *paths, uint64_t pc, bool is_after_call);

MxPathEnd mx_paths_next(MxPaths *paths);

/** Whether @sp, after a return, or at a call, is a word off from what @path had at its calls. */
bool mx_path_is_misaligned(const MxPath *path, uint64_t sp);

void mx_paths_clear(MxPaths *paths);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxPaths, mx_paths_clear)
