#include "collect/probe/trace/callers.h"

#include "collect/preload/buffer.h"
#include "collect/walk/native.h"

bool mx_callers_are_mapped(MxLiveProcess *process, const uint64_t *callers, size_t depth)
{
	for (size_t i = 0; i < depth; i++)
		if (!mx_space_find(process->target.space, callers[i] - 1))
			return false;
	return true;
}

/* On an empty stack, a step only adds the frame and tells whether it is the root. */
static MxWalkStep add_caller(MxTarget *target, uint64_t caller, MxFrames *frames)
{
	MxWalk walk = { .stack = &(MxStackView){ 0 }, .frames = frames };

	mx_registers_set(&walk.registers, MX_REG_PC, caller);
	mx_registers_set(&walk.registers, MX_REG_FP, 0);
	return mx_native_step(target, &walk);
}

void mx_callers_to_frames(MxLiveProcess *process, const uint64_t *callers, size_t depth,
			  MxFrames *frames)
{
	MxTarget *target = &process->target;
	MxWalkStep step = MX_STEP_LOST;

	frames->depth = 0;
	for (size_t i = 0; i < depth && step != MX_STEP_ROOT; i++) {
		uint64_t caller = callers[i];
		const MxMapping *mapping = mx_space_find(target->space, caller - 1);

		/* libunwind only guesses at what lies beyond a frame of the JVM's making. */
		if (!mapping || mx_target_runtime_at(target, caller) ||
		    (!mapping->object && target->seen[MX_RUNTIME_HOTSPOT]))
			break;
		step = add_caller(target, caller, frames);
	}
	if (step != MX_STEP_ROOT)
		mx_frames_add(frames, MX_FRAME_TRUNCATED, 0, 0, 0);
}

uint32_t mx_callers_walk_copy(MxLiveThread *thread, const void *copy, size_t size, MxFrames *frames)
{
	const MxCopiedStack *stack = copy;
	MxSnapshot snapshot = { 0 };
	size_t own = 0;

	if (size >= sizeof(*stack)) {
		snapshot.stack = stack->bytes;
		snapshot.stack_size = size - sizeof(*stack);
		mx_registers_set(&snapshot.registers, MX_REG_PC, stack->pc);
		mx_registers_set(&snapshot.registers, MX_REG_SP, stack->sp);
		mx_registers_set(&snapshot.registers, MX_REG_FP, stack->fp);
	}
	frames->depth = 0;
	mx_thread_walk(thread, &snapshot, frames);
	/* It starts in the library. */
	while (own < frames->depth && frames->frames[own].type == MX_FRAME_NATIVE &&
	       frames->frames[own].owner == frames->frames[0].owner)
		own++;
	frames->depth -= own;
	memmove(frames->frames, frames->frames + own, frames->depth * sizeof(MxRawFrame));
	return mx_stacks_intern(thread->process->stacks, frames, thread->last_path);
}
