#include "collect/walk/read_only.h"

struct MxReadOnlyTarget {
	MxTarget target;
	MxRound round;
};

bool mx_read_only_prepare(MxTarget *target)
{
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		if (target->runtimes[id] && !target->runtimes[id]->type->copy_read_only)
			return false;
	mx_target_prepare(target);
	return mx_space_is_described(target->space);
}

MxReadOnlyTarget *mx_read_only_new(const MxTarget *target)
{
	MxReadOnlyTarget *copy = g_new(MxReadOnlyTarget, 1);
	MxTarget *own = &copy->target;

	*copy = (MxReadOnlyTarget){ *target, *target->round };
	own->round = &copy->round;
	own->is_read_only = true;
	own->space = mx_space_view(target->space);
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		if (target->runtimes[id])
			own->runtimes[id] = target->runtimes[id]->type->copy_read_only(
				target->runtimes[id], own);
	return copy;
}

void mx_read_only_free(MxReadOnlyTarget *copy)
{
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		g_free(copy->target.runtimes[id]);
	g_free(copy->target.space);
	g_free(copy);
}

bool mx_read_only_walk(MxReadOnlyTarget *copy, const MxSnapshot *snapshot, int64_t time,
		       MxFrames *frames, uint64_t *needed_stack)
{
	copy->round.time = time;
	copy->target.gave_up = false;
	frames->depth = 0;
	mx_target_walk(&copy->target, snapshot, NULL, frames);
	*needed_stack = copy->target.needed_stack;
	return !copy->target.gave_up &&
	       frames->frames[frames->depth - 1].type != MX_FRAME_TRUNCATED;
}
