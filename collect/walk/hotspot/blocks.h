/* Notices where blocks appear in the code heaps, by comparing their segment maps with copies. */
#pragma once

#include "collect/walk/hotspot/vm.h"

typedef struct MxCodeBlocks MxCodeBlocks;

/** Told of a @block that starts near a change or, without @exists, no longer starts. */
typedef void (*MxBlockFunc)(MxVm *vm, uint64_t block, bool exists);

MxCodeBlocks *mx_code_blocks_new(void);
void mx_code_blocks_free(MxCodeBlocks *blocks);

typedef struct {
	bool reused; /* a list of free blocks for methods has changed */
	bool freed;  /* and has grown */
} MxBlockChanges;

/** Returns the changes since the last call. */
MxBlockChanges mx_code_blocks_scan(MxVm *vm, MxCodeBlocks *blocks, MxBlockFunc notice);
