#include "collect/walk/walker.h"

#include "collect/event/maps.h"
#include "collect/system/proc.h"
#include "collect/walk/jit/jit.h"
#include "collect/walk/native.h"

/*
 * Text that a program has copied to other memory at the same address, as for huge pages. Its file
 * is the one that was mapped there before. For what moved before mx looked, it is one of the
 * neighbours in /proc/PID/maps, which is read once.
 */
#define COMPARED_BYTES 1024
/* Breakpoints and probes change a few. */
#define CHANGED_PART 16
/* A linker leaves up to a huge page between segments. */
#define LONGEST_GAP (2 << 20)

static const MxRuntimeType *const types[MX_RUNTIMES] = {
	[MX_RUNTIME_HOTSPOT] = &mx_runtime_hotspot,
	[MX_RUNTIME_CPYTHON] = &mx_runtime_cpython,
};

static bool lacks_image(const MxMapping *mapping)
{
	return mapping && !mx_mapping_image(mapping);
}

/* Makes @text the part of @memory in which @object, with @bias, has code. */
static bool overlap_text(const MxMapping *memory, MxMappedObject *object, uint64_t bias,
			 MxMapping *text)
{
	for (guint i = 0; i < object->image->segments->len; i++) {
		const GElf_Phdr *segment = &g_array_index(object->image->segments, GElf_Phdr, i);
		uint64_t first = segment->p_vaddr + bias;
		uint64_t start = MAX(memory->start, first),
			 end = MIN(memory->end, first + segment->p_filesz);

		*text = (MxMapping){ .start = start,
				     .end = end,
				     .offset = segment->p_offset + (start - first),
				     .object = object };
		if (segment->p_flags & PF_X && start < end)
			return true;
	}
	return false;
}

static bool is_copy(MxTarget *target, const MxMapping *text, uint64_t address)
{
	uint8_t copy[COMPARED_BYTES];
	uint64_t size = MIN(text->end - text->start, sizeof(copy)), changed = 0;
	uint64_t start = CLAMP(address, text->start, text->end - size);
	bool has_other_code = false;
	MxCursor original;

	if (!mx_image_bytes_in_file(text->object->image, text->offset + (start - text->start), size,
				    &original) ||
	    !mx_memory_read(&target->memory, start, copy, size))
		return false;
	for (uint64_t i = 0; i < size; i++) {
		changed += copy[i] != original.at[i];
		has_other_code |= copy[i] && copy[i] != original.at[i];
	}
	/* A caller of the code that moves it is seen while its page is still empty. */
	return changed <= size / CHANGED_PART || !has_other_code;
}

/* Two segments can share a page of the file, so @file may be of either. */
static void try_segments(MxTarget *target, uint64_t address, const MxMapEvent *file,
			 MxMappedObject *object)
{
	for (guint i = 0; i < object->image->segments->len; i++) {
		const GElf_Phdr *segment = &g_array_index(object->image->segments, GElf_Phdr, i);
		uint64_t bias = file->start - file->offset + segment->p_offset - segment->p_vaddr;
		MxMapping text;

		if (overlap_text(mx_space_find(target->space, address), object, bias, &text) &&
		    is_copy(target, &text, text.start))
			mx_space_set_former(target->space, address, object, bias);
	}
}

static void try_neighbour(MxTarget *target, uint64_t address, const MxMapEvent *file)
{
	const MxMapping *memory = mx_space_find(target->space, address);

	if (!lacks_image(memory) || memory->former || !file->inode)
		return;

	MxMappedObject *object = mx_objects_open(target->objects, &target->memory, file);

	if (object && object->image)
		try_segments(target, address, file, object);
	if (object)
		object->users--;
}

static void find_former_files(MxTarget *target)
{
	g_autofree char *maps = mx_proc_read(target->memory.thread, "maps", NULL);
	MxMapEvent below = { 0 }, above = { 0 };
	char *rest = maps, *line;

	target->knows_former_files = true;
	for (bool is_below_code = false;
	     (line = strsep(&rest, "\n")) && mx_maps_parse(line, &above);
	     below = above, is_below_code = mx_maps_is_code(line)) {
		if (above.start - (below.start + below.size) > LONGEST_GAP)
			continue;
		if (mx_maps_is_code(line))
			try_neighbour(target, above.start, &below);
		if (is_below_code)
			try_neighbour(target, below.start, &above);
	}
}

/* If the code at @address is such a copy, makes @text its file's mapping, with a use of that. */
static bool moved_text_find(MxTarget *target, uint64_t address, MxMapping *text)
{
	const MxMapping *memory = mx_space_find(target->space, address);

	if (!lacks_image(memory))
		return false;
	if (!memory->former && !target->knows_former_files && target->objects)
		find_former_files(target);
	if (!memory->former)
		return false;
	if (overlap_text(memory, memory->former, memory->former_bias, text) &&
	    is_copy(target, text, address)) {
		text->object->users++;
		return true;
	}
	mx_space_set_former(target->space, address, NULL, 0);
	return false;
}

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

	if (target->is_read_only || !moved_text_find(target, address, &text))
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
