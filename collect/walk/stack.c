#include "collect/walk/stack.h"

#define LIVE_STEP (64 << 10)
/* The start of the live part, where the witnesses are. */
#define OVERLAP (16 << 10)
/* A function may use this much below the stack pointer. The copy starts above it. */
#define RED_ZONE 128

void mx_stack_init(MxStack *stack, MxMemory *memory)
{
	*stack = (MxStack){ .memory = memory, .live = g_byte_array_new() };
}

void mx_stack_clear(MxStack *stack)
{
	g_byte_array_unref(stack->live);
}

void mx_stack_begin(MxStack *stack, const MxSnapshot *snapshot, bool new_round)
{
	stack->start = snapshot->registers.value[MX_REG_SP];
	stack->copy = snapshot->stack;
	stack->size = snapshot->stack_size;
	stack->witness_count = 0;
	stack->join = MX_JOIN_UNTRIED;
	stack->live_is_old |= new_round;
}

/* The thread runs on during a read, so a witness must be in place both before and after it. */
static void blank_changes(MxStack *stack)
{
	uint8_t again[OVERLAP], *bytes = stack->live->data;
	size_t size = mx_memory_read_some(stack->memory, stack->live_start, again,
					  MIN(stack->live->len, sizeof(again)));

	for (size_t at = 0; at + MX_WORD <= size; at += MX_WORD)
		if (memcmp(bytes + at, again + at, MX_WORD) != 0)
			memset(bytes + at, 0, MX_WORD);
}

/* Makes the live part reach past @address, if there is memory there. */
static void fetch(MxStack *stack, uint64_t address)
{
	GByteArray *live = stack->live;
	bool extends = !stack->live_is_old && address - stack->live_start < live->len + LIVE_STEP &&
		       live->len < MX_MAX_STACK_BYTES;
	uint64_t start = extends ? stack->live_start : address;
	guint had = live->len, kept = extends ? had : 0;
	size_t wanted = MAX(kept, LIVE_STEP) + MX_WORD;

	g_byte_array_set_size(live, MAX(had, kept + wanted));

	size_t got = mx_memory_read_some(stack->memory, start + kept, live->data + kept, wanted);

	if (!got && stack->memory->gone) {
		g_byte_array_set_size(live, had);
		return;
	}
	g_byte_array_set_size(live, kept + got);
	stack->live_start = start;
	stack->live_is_old = false;
	blank_changes(stack);
	if (stack->join == MX_JOIN_MADE)
		stack->join = MX_JOIN_UNTRIED;
}

static bool holds(const MxStack *stack, uint64_t address)
{
	uint64_t offset = address - stack->live_start;

	return offset < stack->live->len && stack->live->len - offset >= MX_WORD;
}

static bool read_word(MxStack *stack, uint64_t address, uint64_t *value)
{
	if (!stack->memory->gone && (stack->live_is_old || !holds(stack, address)))
		fetch(stack, address);
	if (!holds(stack, address))
		return false;
	memcpy(value, stack->live->data + (address - stack->live_start), sizeof(*value));
	return true;
}

static bool witnesses_agree(MxStack *stack)
{
	size_t count = MIN(stack->witness_count, MX_STACK_WITNESSES);

	for (size_t i = stack->witness_count - count; i < stack->witness_count; i++) {
		size_t slot = i % MX_STACK_WITNESSES;
		uint64_t value;

		if (!read_word(stack, stack->witnesses[slot].address, &value) ||
		    value != stack->witnesses[slot].value)
			return false;
	}
	return count > 0;
}

static bool is_joined(MxStack *stack)
{
	if (stack->join == MX_JOIN_UNTRIED)
		stack->join = witnesses_agree(stack) ? MX_JOIN_MADE : MX_JOIN_REFUSED;
	return stack->join == MX_JOIN_MADE;
}

bool mx_stack_read_live(MxStack *stack, uint64_t address, uint64_t *value)
{
	if (stack->start - address <= RED_ZONE)
		return false;
	if (!is_joined(stack))
		return false;

	uint64_t start = stack->live_start;

	if (!read_word(stack, address, value))
		return false;
	/* On another stack there are no witnesses to ask again. */
	if (stack->live_start != start)
		stack->join = MX_JOIN_MADE;
	return is_joined(stack);
}
