#include "collect/walk/native.h"

#include "collect/arch/x86_64/frames.h"
#include "collect/arch/x86_64/leaf.h"
#include "collect/walk/jit/jit.h"

/* The dynamic loader's entry code has no CFI to say that it is the root. */
#define ENTRY_CODE_BYTES 96
#define MAX_UNFORESEEN_BYTES (16 << 10)

static uint64_t file_offset(const MxMapping *mapping, uint64_t address)
{
	return address - mapping->start + mapping->offset;
}

static const MxImage *image_of(const MxMapping *mapping)
{
	return mapping && mapping->object ? mapping->object->image : NULL;
}

bool mx_native_is_return(MxTarget *target, uint64_t address)
{
	uint64_t call = address - MX_CALL_BYTES;
	const MxMapping *mapping = mx_space_find(target->space, address - 1);
	uint8_t copy[MX_CALL_BYTES];

	if (!mapping)
		return false;

	const MxImage *image = image_of(mapping);
	MxCursor bytes;

	if (image &&
	    mx_image_bytes_in_file(image, file_offset(mapping, call), sizeof(copy), &bytes))
		return mx_arch_ends_in_call(bytes.at);
	return mx_memory_read(&target->memory, call, copy, sizeof(copy)) &&
	       mx_arch_ends_in_call(copy);
}

static bool is_entry_code(const MxMapping *mapping, uint64_t address)
{
	const MxImage *image = image_of(mapping);
	GElf_Ehdr header;

	return image && gelf_getehdr(image->elf, &header) && header.e_entry &&
	       mx_image_address_of(image, file_offset(mapping, address), &address) &&
	       address - header.e_entry < ENTRY_CODE_BYTES;
}

static bool can_be_caller(MxTarget *target, const MxRegisters *caller)
{
	uint64_t pc = caller->value[MX_REG_PC];

	return mx_target_runtime_at(target, pc) || mx_native_is_return(target, pc);
}

/* Generated code may be gone by now, and a JIT may return to where no call is. */
static bool can_be_linked_caller(MxTarget *target, const MxRegisters *caller)
{
	const MxMapping *mapping = mx_space_find(target->space, caller->value[MX_REG_PC] - 1);

	return (mapping && !image_of(mapping) && mx_jit_is_at_work(target->jit)) ||
	       can_be_caller(target, caller);
}

static bool has_pushed_nothing(MxTarget *target, MxWalk *walk, MxRegisters *caller)
{
	return walk->interrupted && mx_arch_pop_return(walk->stack, &walk->registers, caller) &&
	       can_be_caller(target, caller);
}

static MxStep step_without_cfi(MxTarget *target, MxWalk *walk)
{
	MxRegisters caller;
	/* A JIT always links its frames, whose unwritten top may hold an old return address. */
	bool is_linked = mx_jit_is_at_work(target->jit);

	if ((walk->interrupted && mx_arch_pop_leaf(walk, &caller) &&
	     can_be_caller(target, &caller)) ||
	    (!is_linked && has_pushed_nothing(target, walk, &caller)) ||
	    (mx_arch_pop_linked(walk->stack, &walk->registers, &caller) &&
	     can_be_linked_caller(target, &caller)) ||
	    (is_linked && has_pushed_nothing(target, walk, &caller)))
		return mx_walk_return(walk, &caller, false);
	return MX_STEP_LOST;
}

/*
 * The prologue says where the frame ends, unless the function has pushed or allocated more since.
 * Searching only from there passes over the old return addresses in its variables.
 */
static void find_frame_pointer(MxTarget *target, MxWalk *walk, uint64_t depth)
{
	uint64_t first = mx_walk_sp(walk) + depth;
	MxRegisters caller = { 0 };

	for (uint64_t fp = first;
	     fp - first < MAX_UNFORESEEN_BYTES &&
	     mx_stack_read(walk->stack, fp + MX_WORD, &caller.value[MX_REG_PC]);
	     fp += MX_WORD) {
		if (fp % (2 * MX_WORD) == 0 && can_be_caller(target, &caller)) {
			mx_registers_set(&walk->registers, MX_REG_FP, fp);
			return;
		}
	}
}

static bool lacks_frame_pointer(const MxWalk *walk, const MxCfiRule *rule)
{
	return !(walk->registers.known >> MX_REG_FP & 1) && mx_cfi_is_linked(rule);
}

static MxStep try_step(MxTarget *target, MxWalk *walk, const MxMapping *mapping)
{
	uint64_t offset = mapping ? file_offset(mapping, mx_walk_address(walk)) : 0;
	const MxCfiRule *rule = mapping && mapping->object->sampled
					? mx_cfi_known(mapping->object->cfi, offset)
					: NULL;

	if (!rule || lacks_frame_pointer(walk, rule)) {
		mx_target_gives_up(target);
		return MX_STEP_LOST;
	}
	mx_frames_add(walk->frames, MX_FRAME_NATIVE, mapping->object_id, 0, offset);
	return mx_cfi_apply(rule, walk);
}

MxStep mx_native_step(MxTarget *target, MxWalk *walk)
{
	uint64_t address = mx_walk_address(walk);
	const MxMapping *mapping = mx_space_find(target->space, address);
	MxObject *object = mapping && !mapping->generated ? mapping->object : NULL;

	if (target->is_trial)
		return try_step(target, walk, object ? mapping : NULL);
	if (!mapping && !walk->interrupted)
		return MX_STEP_LOST;
	if (object) {
		uint64_t offset = file_offset(mapping, address);
		const MxCfiRule *rule = mx_object_rule(object, offset);

		mx_frames_add(walk->frames, MX_FRAME_NATIVE, mapping->object_id, 0, offset);
		if (!object->sampled)
			mx_object_mark_sampled(object);
		if (rule && lacks_frame_pointer(walk, rule))
			find_frame_pointer(target, walk, mx_object_frame_depth(object, offset));
		if (rule)
			return mx_cfi_apply(rule, walk);
	} else {
		mx_frames_add(walk->frames, MX_FRAME_UNKNOWN, 0, 0, address);
	}
	if (mapping && !image_of(mapping))
		mx_jit_notice_frame(target->jit);
	if (is_entry_code(mapping, address))
		return MX_STEP_ROOT;
	return step_without_cfi(target, walk);
}
