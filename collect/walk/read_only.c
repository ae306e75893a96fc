#include "collect/walk/read_only.h"

struct MxTrial {
	MxTarget target;
	MxRound round;
};

bool mx_trial_prepare(MxTarget *target)
{
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		if (target->runtimes[id] && !target->runtimes[id]->type->copy_for_trial)
			return false;
	mx_target_prepare(target);
	return mx_space_is_described(target->space);
}

MxTrial *mx_trial_new(const MxTarget *target)
{
	MxTrial *trial = g_new(MxTrial, 1);
	MxTarget *copy = &trial->target;

	*trial = (MxTrial){ *target, *target->round };
	copy->round = &trial->round;
	copy->is_trial = true;
	copy->space = mx_space_view(target->space);
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		if (target->runtimes[id])
			copy->runtimes[id] = target->runtimes[id]->type->copy_for_trial(
				target->runtimes[id], copy);
	return trial;
}

void mx_trial_free(MxTrial *trial)
{
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		g_free(trial->target.runtimes[id]);
	g_free(trial->target.space);
	g_free(trial);
}

bool mx_trial_walk(MxTrial *trial, const MxSnapshot *snapshot, int64_t time, MxFrames *frames,
		   uint64_t *needed_stack)
{
	trial->round.time = time;
	trial->target.gave_up = false;
	frames->depth = 0;
	mx_target_walk(&trial->target, snapshot, NULL, frames);
	*needed_stack = trial->target.needed_stack;
	return !trial->target.gave_up &&
	       frames->frames[frames->depth - 1].type != MX_FRAME_TRUNCATED;
}
