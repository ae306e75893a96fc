#include "collect/walk/walker.h"

#include "collect/walk/cpython/cpython.h"
#include "collect/walk/hotspot/hotspot.h"
#include "collect/walk/jit/jit.h"
#include "collect/walk/native.h"
#include "collect/walk/target/moved.h"

static const MxRuntimeType *const types[MX_RUNTIMES] = {
	[MX_RUNTIME_HOTSPOT] = &mx_runtime_hotspot,
	[MX_RUNTIME_CPYTHON] = &mx_runtime_cpython,
};

void mx_target_init(MxTarget *target, MxStream *loadmap, MxStream *jitmap)
{
	target->space = mx_space_new(loadmap);
	target->jitmap = mx_jitmap_new(jitmap);
	target->jit = mx_jit_new(target);
}

void mx_target_clear(MxTarget *target)
{
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		if (target->runtimes[id])
			target->runtimes[id]->type->free(target->runtimes[id]);
	memset(target->runtimes, 0, sizeof(target->runtimes));
	g_clear_pointer(&target->places, g_array_unref);
	g_clear_pointer(&target->inferred, g_hash_table_unref);
	mx_jit_free(target->jit);
	mx_jitmap_free(target->jitmap);
	mx_space_free(target->space);
}

static void adopt(MxTarget *target, MxRuntime id, MxRuntimeWalker *runtime)
{
	target->seen[id] = true;
	target->runtimes[id] = runtime;
	if (runtime && runtime->type->interleave && !target->places)
		target->places = g_array_new(FALSE, FALSE, sizeof(MxFramePlace));
}

void mx_target_inherit(MxTarget *target, const MxTarget *parent, int64_t time)
{
	mx_space_inherit(target->space, parent->space, time);
	target->objects = parent->objects;
	target->knows_former_files = parent->knows_former_files;
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		if (parent->runtimes[id] && parent->runtimes[id]->type->inherit)
			adopt(target, id,
			      parent->runtimes[id]->type->inherit(target, parent->runtimes[id]));
}

static MxRuntime runtime_in(MxMappedObject *object)
{
	for (MxRuntime id = 0; !object->examined && id < MX_RUNTIMES; id++)
		if (types[id] && !object->runtime && types[id]->is_in(object))
			object->runtime = id;
	object->examined = true;
	return object->runtime;
}

static void add_mapping(MxTarget *target, MxMapping mapping)
{
	MxRuntime id = mapping.object ? runtime_in(mapping.object) : MX_RUNTIME_NONE;

	mapping.runtime = id = id == target->ignored ? MX_RUNTIME_NONE : id;
	mx_space_map(target->space, mapping, target->round->time);
	if (id && !target->seen[id])
		adopt(target, id, types[id]->open(target, &mapping));
}

void mx_target_map(MxTarget *target, MxMappedObjects *objects, const MxMapEvent *map)
{
	target->map_changes++;
	target->objects = objects;
	if (mx_jit_notice_map(target->jit, map))
		return;

	MxMappedObject *object = mx_objects_open(objects, &target->memory, map);

	add_mapping(target, (MxMapping){ .start = map->start,
					 .end = map->start + map->size,
					 .offset = object ? map->offset : 0,
					 .object = object,
					 .generated = mx_jit_names_file(target->jit, map->path) });
}

static void restore_text(MxTarget *target, uint64_t address)
{
	MxMapping text;

	if (target->is_read_only || !mx_moved_text_find(target, address, &text))
		return;
	target->map_changes++;
	add_mapping(target, text);
}

static MxWalkStep step_natively(MxTarget *target, MxWalk *walk)
{
	restore_text(target, mx_walk_address(walk));
	return mx_native_step(target, walk);
}

static MxWalkStep walk_frames(MxTarget *target, MxWalk *walk)
{
	MxWalkStep step = MX_STEP_CALLER;

	/* Counting steps, not frames, also bounds those that add none. */
	for (size_t i = walk->frames->depth; step == MX_STEP_CALLER; i++) {
		MxRuntimeWalker *runtime = mx_target_runtime_at(target, mx_walk_pc(walk));
		/* Only an interrupted frame can be empty, and only a signal can change stacks. */
		uint64_t floor = mx_walk_sp(walk) + !walk->interrupted;
		MxFramePlace place = { mx_walk_address(walk), mx_walk_sp(walk) };
		size_t depth = walk->frames->depth;

		if (i + 1 >= MX_MAX_STACK_DEPTH || target->gave_up)
			return MX_STEP_LOST;
		step = runtime ? runtime->type->step(runtime, walk) : step_natively(target, walk);
		if (target->places && walk->frames->depth > depth)
			g_array_append_val(target->places, place);
		if (step == MX_STEP_CALLER && !walk->interrupted && mx_walk_sp(walk) < floor)
			return MX_STEP_LOST;
	}
	return step;
}

void mx_target_prepare(MxTarget *target)
{
	if (target->walked_round == target->round->number)
		return;
	target->walked_round = target->round->number;
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		if (target->runtimes[id] && target->runtimes[id]->type->prepare)
			target->runtimes[id]->type->prepare(target->runtimes[id]);
}

void mx_target_begin(MxTarget *target, const MxSnapshot *snapshot)
{
	mx_target_prepare(target);
	target->stack = mx_snapshot_stack(snapshot, &target->memory);
	target->needed_stack = 0;
}

void mx_target_walk(MxTarget *target, const MxSnapshot *snapshot, MxRuntimeThread *states,
		    MxFrames *frames)
{
	MxWalk walk = { snapshot->registers, true, false, &target->stack, .frames = frames };

	mx_target_begin(target, snapshot);
	if (target->places)
		g_array_set_size(target->places, 0);

	bool whole = walk.registers.known && walk_frames(target, &walk) == MX_STEP_ROOT;

	target->needed_stack =
		!whole && target->stack.fell_short ? UINT64_MAX : target->stack.reach;
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		if (target->runtimes[id] && target->runtimes[id]->type->interleave)
			whole = target->runtimes[id]->type->interleave(
				target->runtimes[id], snapshot, &states[id], frames, whole);
	if (snapshot->gap && !frames->depth)
		mx_frames_add(frames, MX_FRAME_UNSAMPLED, 0, 0,
			      snapshot->gap == MX_GAP_KERNEL ? MX_UNSAMPLED_KERNEL
							     : MX_UNSAMPLED_UNSAFE);
	else if (!whole)
		mx_frames_add(frames, MX_FRAME_TRUNCATED, 0, 0, 0);
}

MxHeapReader *mx_target_heap_reader(const MxTarget *target)
{
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		if (target->runtimes[id] && target->runtimes[id]->heap)
			return target->runtimes[id]->heap;
	return NULL;
}
