/* The reads that led to a conclusion, kept so that one system call tells whether it still holds. */
#pragma once

#include <glib.h>

#include "collect/memory/memory.h"

#define MX_MAX_READS 12

/** Starts zeroed. */
typedef struct {
	struct iovec ranges[MX_MAX_READS];
	size_t count;
	GByteArray *bytes;
} MxReads;

/** Notes that @address had these @bytes, unless @reads is NULL. It must have room. */
void mx_reads_add(MxReads *reads, uint64_t address, const void *bytes, size_t size);

/** As mx_memory_read(), and notes what it got. */
bool mx_reads_take(MxReads *reads, MxMemory *memory, uint64_t address, void *out, size_t size);

/** Whether there are any, and all would give the same again. */
bool mx_reads_still_hold(const MxReads *reads, MxMemory *memory);

void mx_reads_clear(MxReads *reads);
