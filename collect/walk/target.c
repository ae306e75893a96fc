#include "collect/walk/target.h"

#include "collect/walk/hotspot/hotspot.h"
#include "collect/walk/jit/jit.h"
#include "collect/walk/native.h"

static const MxRuntimeType *const runtimes[] = {
	&mx_runtime_hotspot,
};

void mx_target_init(MxTarget *target, MxStream *loadmap, MxStream *jitmap)
{
	target->space = mx_space_new(loadmap);
	target->jitmap = mx_jitmap_new(jitmap);
	target->jit = mx_jit_new(target);
	mx_stack_init(&target->stack, &target->memory);
}

void mx_target_clear(MxTarget *target)
{
	if (target->runtime)
		target->runtime->type->free(target->runtime);
	mx_jit_free(target->jit);
	mx_stack_clear(&target->stack);
	mx_jitmap_free(target->jitmap);
	mx_space_free(target->space);
}

static const MxRuntimeType *runtime_in(const MxTarget *target, const MxObject *object)
{
	for (size_t i = 0; object && i < G_N_ELEMENTS(runtimes); i++)
		if (runtimes[i]->id != target->ignored && runtimes[i]->is_in(object))
			return runtimes[i];
	return NULL;
}

void mx_target_map(MxTarget *target, MxObjects *objects, const MxMapEvent *map)
{
	if (mx_jit_notice_map(target->jit, map))
		return;

	MxObject *object = mx_objects_open(objects, &target->memory, map);
	const MxRuntimeType *type = runtime_in(target, object);
	MxMapping mapping = { .start = map->start,
			      .end = map->start + map->size,
			      .offset = object ? map->offset : 0,
			      .object = object,
			      .runtime = type ? type->id : MX_RUNTIME_NONE };

	mx_space_map(target->space, mapping, target->round->time);
	if (type && !target->runtime_seen) {
		target->runtime_seen = true;
		target->runtime = type->open(target, &mapping);
	}
}

static MxStep walk_frames(MxTarget *target, MxWalk *walk)
{
	MxStep step = MX_STEP_CALLER;

	/* Counting steps, not frames, also bounds those that add none. */
	for (size_t i = walk->frames->depth; step == MX_STEP_CALLER; i++) {
		MxRuntimeWalker *runtime = mx_target_runtime_at(target, mx_walk_pc(walk));
		/* Only an interrupted frame can be empty, and only a signal can change stacks. */
		uint64_t floor = mx_walk_sp(walk) + !walk->interrupted;

		if (i + 1 >= MX_MAX_STACK_DEPTH)
			return MX_STEP_LOST;
		step = runtime ? runtime->type->step(runtime, walk) : mx_native_step(target, walk);
		if (step == MX_STEP_CALLER && !walk->interrupted && mx_walk_sp(walk) < floor)
			return MX_STEP_LOST;
	}
	return step;
}

void mx_target_walk(MxTarget *target, const MxSnapshot *snapshot, MxFrames *frames)
{
	MxWalk walk = { snapshot->registers, true, false, &target->stack, frames };

	bool new_round = target->walked_round != target->round->number;

	if (target->runtime && new_round)
		target->runtime->type->prepare(target->runtime);
	mx_stack_begin(&target->stack, snapshot, new_round);
	target->walked_round = target->round->number;
	if (!walk.registers.known || walk_frames(target, &walk) != MX_STEP_ROOT)
		mx_frames_add(frames, MX_FRAME_TRUNCATED, 0, 0, 0);
}
