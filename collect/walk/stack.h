/*
 * The stack of the sample being walked: the snapshot's copy and, beyond it, the live process.
 * The live part is used only if the last return addresses of the copy are still in place there.
 */
#pragma once

#include <glib.h>

#include "collect/capture/event.h"
#include "collect/walk/memory.h"

/** The most live stack that is read in one piece, and so the largest frame. */
#define MX_MAX_STACK_BYTES (16 << 20)
#define MX_STACK_WITNESSES 16

typedef struct {
	MxMemory *memory;

	uint64_t start;
	const uint8_t *copy;
	size_t size;

	struct {
		uint64_t address, value;
	} witnesses[MX_STACK_WITNESSES];
	size_t witness_count; /* of all seen; the last ones are kept */
	enum {
		MX_JOIN_UNTRIED,
		MX_JOIN_MADE,
		MX_JOIN_REFUSED
	} join;

	/* Shared by the samples of a round, since it is read after all of them were taken. */
	uint64_t live_start;
	GByteArray *live;
	bool live_is_old;
} MxStack;

void mx_stack_init(MxStack *stack, MxMemory *memory);
void mx_stack_clear(MxStack *stack);

/** Starts on @snapshot. With @new_round, the live part is read afresh if it still can be. */
void mx_stack_begin(MxStack *stack, const MxSnapshot *snapshot, bool new_round);

bool mx_stack_read_live(MxStack *stack, uint64_t address, uint64_t *value);

static inline bool mx_stack_read_copy(const MxStack *stack, uint64_t address, uint64_t *value)
{
	uint64_t offset = address - stack->start;

	if (offset >= stack->size || stack->size - offset < sizeof(*value))
		return false;
	memcpy(value, stack->copy + offset, sizeof(*value));
	return true;
}

static inline bool mx_stack_read(MxStack *stack, uint64_t address, uint64_t *value)
{
	return mx_stack_read_copy(stack, address, value) ||
	       mx_stack_read_live(stack, address, value);
}

/** Reads a return address, which then is a witness for the join. */
static inline bool mx_stack_read_return(MxStack *stack, uint64_t address, uint64_t *value)
{
	if (!mx_stack_read_copy(stack, address, value))
		return mx_stack_read_live(stack, address, value);

	size_t slot = stack->witness_count++ % MX_STACK_WITNESSES;

	stack->witnesses[slot].address = address;
	stack->witnesses[slot].value = *value;
	return true;
}
