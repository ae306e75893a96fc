/* The live blocks of a heap, by address. Every traced call looks here, so they lie inline. */
#pragma once

#include "collect/probe/trace/sites.h"

typedef struct {
	uint64_t address;
	uint64_t bytes;
	int64_t time;
	MxTraceSite *site; /* NULL in a free slot */
} MxBlock;

/** Starts as zeros. Free @slots with g_free(). */
typedef struct {
	MxBlock *slots;
	size_t size, count;
} MxBlocks;

/** Where the block at @address is likely to be or to go, or NULL. */
const MxBlock *mx_blocks_hint(const MxBlocks *blocks, uint64_t address);

/** Returns the block that had its address, whose site is NULL if there was none. */
MxBlock mx_blocks_put(MxBlocks *blocks, const MxBlock *block);

/** Takes out the block at @address, and returns it likewise. */
MxBlock mx_blocks_take(MxBlocks *blocks, uint64_t address);
