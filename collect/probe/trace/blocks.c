#include "collect/probe/trace/blocks.h"

#define FIRST_SIZE 256

static size_t home_of(const MxBlocks *blocks, uint64_t address)
{
	return address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - __builtin_ctzll(blocks->size));
}

const MxBlock *mx_blocks_hint(const MxBlocks *blocks, uint64_t address)
{
	return blocks->size ? &blocks->slots[home_of(blocks, address)] : NULL;
}

static size_t find_slot(const MxBlocks *blocks, uint64_t address)
{
	size_t slot = home_of(blocks, address);

	while (blocks->slots[slot].site && blocks->slots[slot].address != address)
		slot = (slot + 1) & (blocks->size - 1);
	return slot;
}

static void grow(MxBlocks *blocks)
{
	g_autofree MxBlock *old = blocks->slots;
	size_t old_size = blocks->size;

	blocks->size = MAX(2 * old_size, FIRST_SIZE);
	blocks->slots = g_new0(MxBlock, blocks->size);
	for (size_t i = 0; i < old_size; i++)
		if (old[i].site)
			blocks->slots[find_slot(blocks, old[i].address)] = old[i];
}

MxBlock mx_blocks_put(MxBlocks *blocks, const MxBlock *block)
{
	if (blocks->count >= blocks->size / 2)
		grow(blocks);

	MxBlock *slot = &blocks->slots[find_slot(blocks, block->address)], old = *slot;

	*slot = *block;
	blocks->count += !old.site;
	return old;
}

MxBlock mx_blocks_take(MxBlocks *blocks, uint64_t address)
{
	if (!blocks->count)
		return (MxBlock){ 0 };

	size_t hole = find_slot(blocks, address), mask = blocks->size - 1;
	MxBlock *slots = blocks->slots, block = slots[hole];

	if (!block.site)
		return block;
	/* Those that were pushed past the hole move up, so that no search ends early. */
	for (size_t next = (hole + 1) & mask; slots[next].site; next = (next + 1) & mask) {
		if (((next - home_of(blocks, slots[next].address)) & mask) >=
		    ((next - hole) & mask)) {
			slots[hole] = slots[next];
			hole = next;
		}
	}
	slots[hole].site = NULL;
	blocks->count--;
	return block;
}
