/* Follows the heap of one process image, for its size, its peak and its leaks. */
#pragma once

#include "collect/probe/trace/blocks.h"

typedef struct {
	MxTraceSites *sites;
	MxStream *events;
	MxBlocks blocks;
	GHashTable *resized; /* by tid: the MxBlock that it last gave to realloc() */
	MxHeapRecord now, span_top, peak;
	int64_t doubted_until; /* blocks from before this time may have been freed unseen */
	bool has_changed;      /* in this span */
} MxHeap;

/** @sites and @events must outlive it. */
void mx_heap_init(MxHeap *heap, MxTraceSites *sites, MxStream *events);

void mx_heap_add(MxHeap *heap, const MxBlock *block, int64_t time);

/** Blocks that it does not know, as those of a parent, are passed over. */
void mx_heap_free(MxHeap *heap, uint64_t address, int64_t time);

/** Frees a block so that mx_heap_keep() for the same @tid can bring it back. */
void mx_heap_resize(MxHeap *heap, pid_t tid, uint64_t address, int64_t time);
void mx_heap_keep(MxHeap *heap, pid_t tid, uint64_t address, int64_t time);

/** Ends the span. */
void mx_heap_flush(MxHeap *heap);

/** Writes the peak and the leaks, frees what it holds, and returns how many blocks are in doubt. */
size_t mx_heap_finish(MxHeap *heap);
