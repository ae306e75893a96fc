/* One walk in progress, as the native and the runtime walkers share it. */
#pragma once

#include "collect/event/event.h"
#include "common/format/layout.h"
#include "common/format/records.h"

/** As MxFrameRecord. */
typedef struct {
	uint32_t type : 3;
	uint32_t owner : 29;
	uint32_t scope;
	int64_t offset;
} MxRawFrame;

typedef struct {
	MxRawFrame frames[MX_MAX_STACK_DEPTH]; /* innermost first */
	size_t depth;
} MxFrames;

typedef struct {
	MxRegisters registers; /* of the frame to walk next */
	bool interrupted;      /* its pc is where it stopped, not a return address */
	bool called_method;    /* its callee was one of the runtime's methods */
	MxStackView *stack;
	MxFrames *frames;
	bool is_raising;  /* an inner frame passes an exception on */
	bool has_guessed; /* a step has had only a frame pointer to go by */
} MxWalk;

/** A step adds at most one frame and says what lies beyond it. */
typedef enum {
	MX_STEP_CALLER,
	MX_STEP_ROOT,
	MX_STEP_LOST,
} MxWalkStep;

static inline uint64_t mx_walk_pc(const MxWalk *walk)
{
	return walk->registers.value[MX_REG_PC];
}

static inline uint64_t mx_walk_sp(const MxWalk *walk)
{
	return walk->registers.value[MX_REG_SP];
}

/** An address in the current instruction. A return address may be past its function's end. */
static inline uint64_t mx_walk_address(const MxWalk *walk)
{
	return mx_walk_pc(walk) - !walk->interrupted;
}

static inline void mx_frames_add(MxFrames *frames, MxFrameType type, uint32_t owner, uint32_t scope,
				 uint64_t offset)
{
	frames->frames[frames->depth++] = (MxRawFrame){ type, owner, scope, (int64_t)offset };
}

static inline MxWalkStep mx_walk_return(MxWalk *walk, const MxRegisters *caller, bool from_method)
{
	walk->registers = *caller;
	walk->interrupted = false;
	walk->called_method = from_method;
	return MX_STEP_CALLER;
}
