#include "collect/walk/native.h"

#include "collect/arch/arch.h"
#include "collect/walk/jit/jit.h"
#include "collect/walk/quirks.h"
#include "collect/walk/target/code.h"
#include "collect/walk/target/inferred.h"

/* The dynamic loader's entry code has no CFI to say that it is the root. */
#define ENTRY_CODE_BYTES 96
#define MAX_UNFORESEEN_BYTES (16 << 10)

static bool is_entry_code(const MxMapping *mapping, uint64_t address)
{
	const MxImage *image = mx_mapping_image(mapping);
	GElf_Ehdr header;

	return image && gelf_getehdr(image->elf, &header) && header.e_entry &&
	       mx_image_address_of(image, mx_mapping_offset(mapping, address), &address) &&
	       address - header.e_entry < ENTRY_CODE_BYTES;
}

static bool can_be_caller(MxTarget *target, const MxRegisters *caller)
{
	return mx_code_can_be_returned_to(target, caller->value[MX_REG_PC]);
}

/* Generated code may be gone by now, and a JIT may return to where no call is. */
static bool can_be_linked_caller(MxTarget *target, const MxRegisters *caller)
{
	const MxMapping *mapping = mx_space_find(target->space, caller->value[MX_REG_PC] - 1);

	return (mapping && !mx_mapping_image(mapping) && mx_jit_is_at_work(target->jit)) ||
	       can_be_caller(target, caller);
}

static bool has_pushed_nothing(MxTarget *target, MxWalk *walk, MxRegisters *caller)
{
	return walk->interrupted && mx_arch_pop_return(walk->stack, &walk->registers, caller) &&
	       can_be_caller(target, caller);
}

static MxWalkStep guess_step(MxTarget *target, MxWalk *walk)
{
	MxRegisters caller;
	/* A JIT always links its frames, whose unwritten top may hold an old return address. */
	bool is_linked = mx_jit_is_at_work(target->jit);

	walk->has_guessed = true;
	if ((walk->interrupted && mx_arch_pop_leaf(walk->stack, &walk->registers, &caller) &&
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
	return !mx_registers_have(&walk->registers, MX_REG_FP) && mx_cfi_is_linked(rule);
}

/*
 * Assembly often has CFI that describes none of its pushes, and so says that the frame is empty.
 * Some compilers describe no epilogues.
 */
static MxWalkStep step_by_cfi(MxTarget *target, MxWalk *walk, const MxMapping *mapping,
			      const MxCfiRule *rule)
{
	MxWalk callee = *walk;
	MxWalkStep step = mx_cfi_apply(rule, &callee, walk);
	MxRegisters caller;

	walk->is_raising |= mx_cfi_raises(rule);
	if (step == MX_STEP_CALLER && mx_cfi_raises(rule) && mx_cfi_is_linked(rule))
		mx_libgcc_undo_raising(target, walk, &callee);
	if (step == MX_STEP_LOST && walk->stack->lacks_red_zone && walk->interrupted &&
	    !mx_target_gives_up(target))
		return mx_openssl_step_without_red_zone(target, walk, &callee, rule);
	if (step != MX_STEP_CALLER || walk->interrupted ||
	    (mx_walk_sp(walk) != mx_walk_sp(&callee) + MX_CALL_PUSH_BYTES &&
	     (!callee.interrupted || can_be_caller(target, &walk->registers))))
		return step;
	switch (mx_inferred_caller(target, &callee, mapping, mx_walk_sp(walk), &caller)) {
	case MX_CALLER_FOUND:
		return mx_walk_return(walk, &caller, false);
	case MX_CALLER_REJECTED:
		return !mx_target_gives_up(target) && !walk->stack->fell_short &&
				       mx_inferred_can_call(target, &callee, &walk->registers)
			       ? step
			       : MX_STEP_LOST;
	case MX_CALLER_UNKNOWN:
		walk->has_guessed |= !can_be_caller(target, &walk->registers);
		return step;
	default:
		return step;
	}
}

static bool is_thread_start(const MxMapping *mapping, const MxWalk *walk)
{
	MxCursor code = mx_code_at(mapping, mx_walk_pc(walk) - MX_THREAD_START_BYTES), before;

	return !walk->interrupted && mx_cursor_take(&code, MX_THREAD_START_BYTES, &before) &&
	       mx_arch_starts_thread(before);
}

static MxWalkStep step_without_cfi(MxTarget *target, MxWalk *walk, const MxMapping *mapping)
{
	MxRegisters caller;
	MxInferredCaller inferred = mapping && !mx_jit_links_frames(target->jit)
					    ? mx_inferred_caller(target, walk, mapping, 0, &caller)
					    : MX_CALLER_UNKNOWN;

	if (inferred == MX_CALLER_FOUND)
		return mx_walk_return(walk, &caller, false);
	if (mx_jit_is_at_work(target->jit) ||
	    (inferred == MX_CALLER_UNKNOWN && !mx_mapping_image(mapping)))
		return guess_step(target, walk);
	return inferred == MX_CALLER_UNKNOWN && is_thread_start(mapping, walk) ? MX_STEP_ROOT
									       : MX_STEP_LOST;
}

/* Whoever made the stack of a fiber has put this address there for its first function. */
static bool is_fiber_start(MxTarget *target, const MxWalk *walk)
{
	return !walk->interrupted && !walk->has_guessed && !mx_jit_is_at_work(target->jit) &&
	       !mx_code_is_return(target, mx_walk_pc(walk));
}

/* An interrupted frame may be anywhere in that code, or just past it, in the kernel. */
static bool is_signal_return(const MxMapping *mapping, const MxWalk *walk)
{
	for (int back = 0; back <= (walk->interrupted ? MX_SIGNAL_RETURN_BYTES : 0); back++)
		if (mx_arch_is_signal_return(mx_code_at(mapping, mx_walk_pc(walk) - back)))
			return true;
	return false;
}

static void add_frame(MxWalk *walk, const MxMapping *mapping, uint64_t address)
{
	mx_frames_add(walk->frames, MX_FRAME_NATIVE, mapping->object_id, 0,
		      mx_mapping_offset(mapping, address));
}

static MxWalkStep step_undescribed(MxTarget *target, MxWalk *walk, const MxMapping *mapping)
{
	uint64_t pc = mx_walk_pc(walk), address = mx_walk_address(walk);
	bool ends_signal = is_signal_return(mapping, walk);
	bool starts_fiber =
		!ends_signal && mx_mapping_image(mapping) && is_fiber_start(target, walk);
	MxRegisters frame = walk->registers;

	add_frame(walk, mapping, ends_signal || starts_fiber ? pc : address);
	if (ends_signal) {
		walk->interrupted = true;
		return mx_arch_pop_signal(walk->stack, &frame, &walk->registers) ? MX_STEP_CALLER
										 : MX_STEP_LOST;
	}
	if (starts_fiber || is_entry_code(mapping, address))
		return MX_STEP_ROOT;
	if (!mx_mapping_image(mapping))
		mx_jit_notice_frame(target->jit);
	return step_without_cfi(target, walk, mapping);
}

static MxWalkStep try_step(MxTarget *target, MxWalk *walk, const MxMapping *mapping)
{
	uint64_t address = mx_walk_address(walk);
	const MxCfiRule *rule =
		mapping && mapping->object->sampled
			? mx_cfi_known(mapping->object->cfi, mx_mapping_offset(mapping, address))
			: NULL;

	if (!rule || lacks_frame_pointer(walk, rule) || walk->is_raising) {
		mx_target_gives_up(target);
		return MX_STEP_LOST;
	}
	add_frame(walk, mapping, address);
	return step_by_cfi(target, walk, mapping, rule);
}

static MxWalkStep step_in_object(MxTarget *target, MxWalk *walk, const MxMapping *mapping)
{
	MxMappedObject *object = mapping->object;
	uint64_t address = mx_walk_address(walk), offset = mx_mapping_offset(mapping, address);
	const MxCfiRule *rule = mx_object_rule(object, offset);

	if (!object->sampled)
		mx_object_mark_sampled(object);
	if (!rule)
		return step_undescribed(target, walk, mapping);
	/* The frame is about to go on in a handler, which may follow code with another rule. */
	if (walk->is_raising && !walk->interrupted &&
	    !mx_code_is_return(target, mx_walk_pc(walk))) {
		walk->interrupted = true;
		return step_in_object(target, walk, mapping);
	}
	add_frame(walk, mapping, address);
	if (lacks_frame_pointer(walk, rule))
		find_frame_pointer(target, walk, mx_cfi_frame_depth(object->cfi, offset));
	return step_by_cfi(target, walk, mapping, rule);
}

MxWalkStep mx_native_step(MxTarget *target, MxWalk *walk)
{
	uint64_t address = mx_walk_address(walk);
	const MxMapping *mapping = mx_space_find(target->space, address);
	bool has_object = mapping && !mapping->generated && mapping->object;

	if (target->is_read_only)
		return try_step(target, walk, has_object ? mapping : NULL);
	if (has_object)
		return step_in_object(target, walk, mapping);
	/* Some makers of fibers leave no return address at all. */
	if (!mapping && !walk->interrupted)
		return mx_walk_pc(walk) || walk->has_guessed ? MX_STEP_LOST : MX_STEP_ROOT;
	mx_frames_add(walk->frames, MX_FRAME_UNKNOWN, 0, 0, address);
	if (mapping && !mx_mapping_image(mapping))
		mx_jit_notice_frame(target->jit);
	return step_without_cfi(target, walk, mapping);
}
