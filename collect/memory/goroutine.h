/* The start of the Go runtime's g and m, which no version since 1.18 has changed. */
#pragma once

#include "collect/memory/memory.h"

typedef struct {
	uint64_t low, high; /* of its stack */
	uint64_t unused[4];
	uint64_t m;  /* the thread that runs it, or 0 */
	uint64_t sp; /* where its stack was last left */
} MxGoroutine;

/** Zeros if @g can't be read. */
static inline MxGoroutine mx_goroutine_read(MxMemory *memory, uint64_t g)
{
	MxGoroutine goroutine;

	return g && mx_memory_read(memory, g, &goroutine, sizeof(goroutine)) ? goroutine
									     : (MxGoroutine){ 0 };
}

/** The g0 of @m, which stands for the thread's system stack. */
static inline MxGoroutine mx_goroutine_of_system(MxMemory *memory, uint64_t m)
{
	return mx_goroutine_read(memory, m ? mx_memory_word(memory, m) : 0);
}

static inline bool mx_goroutine_holds(MxGoroutine goroutine, uint64_t address)
{
	return goroutine.low <= address && address < goroutine.high;
}
