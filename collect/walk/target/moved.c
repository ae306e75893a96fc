#include "collect/walk/target/moved.h"

#include "collect/event/maps.h"
#include "collect/system/proc.h"

#define COMPARED_BYTES 1024
/* Breakpoints and probes change a few. */
#define CHANGED_PART 16
/* A linker leaves up to a huge page between segments. */
#define LONGEST_GAP (2 << 20)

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

bool mx_moved_text_find(MxTarget *target, uint64_t address, MxMapping *text)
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
