/*
 * The stack of the sample being walked. Only the snapshot's copies are read, never the process,
 * whose stack is of a later instant.
 */
#pragma once

#include <glib.h>
#include <string.h>

#include "collect/memory/memory.h"

/** The most of a stack that is copied, and so the largest frame. */
#define MX_MAX_STACK_BYTES (16 << 20)

typedef struct {
	uint64_t start;
	const uint8_t *bytes;
	size_t size;
} MxStackPart;

/** Where a thread of Go has last left each of its two stacks for the other. */
typedef struct {
	uint64_t goroutine_sp, system_sp;
} MxGoSwitches;

typedef struct {
	MxMemory *memory;      /* for the code that the frames run */
	MxStackPart top;       /* from the stack pointer up */
	MxStackPart own;       /* see MxSnapshot */
	uint64_t red_zone;     /* the bytes below the stack pointer that a function may use */
	uint64_t reach;        /* the farthest from the stack pointer that a read has got */
	bool fell_short;       /* a read was for more than the copies have */
	bool lacks_red_zone;   /* a read was just below the stack pointer, where no copy begins */
	uint64_t stand_in;     /* what such a read gives, unless it is 0 */
	MxGoSwitches go;       /* those that the walk has yet to come to */
	uint64_t curg_address; /* see MxWalkRequirements */
} MxStackView;

static inline bool mx_stack_part_read(const MxStackPart *part, uint64_t address, uint64_t *value)
{
	uint64_t offset = address - part->start;

	if (offset >= part->size || part->size - offset < sizeof(*value))
		return false;
	memcpy(value, part->bytes + offset, sizeof(*value));
	return true;
}

static inline bool mx_stack_read(MxStackView *stack, uint64_t address, uint64_t *value)
{
	if (mx_stack_part_read(&stack->top, address, value) ||
	    mx_stack_part_read(&stack->own, address, value)) {
		stack->reach = MAX(stack->reach, address - stack->top.start + sizeof(*value));
		return true;
	}
	if (stack->top.start - address - 1 < stack->red_zone) {
		stack->lacks_red_zone = true;
		*value = stack->stand_in;
		return *value;
	}
	/* Just below the stack pointer, and around 0, there is no stack that a copy could have. */
	stack->fell_short |=
		stack->top.start - address > MX_MIN_PAGE_BYTES && address > MX_MIN_PAGE_BYTES;
	return false;
}
