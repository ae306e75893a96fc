/* A perf ring buffer, read one record at a time. */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** A record's size has 16 bits. */
#define MX_RING_RECORD_BYTES 65536

typedef struct MxKernelRing MxKernelRing;

typedef struct {
	struct perf_event_mmap_page *control;
	const uint8_t *data;
	size_t size;
	uint64_t head, tail;
	int fd;               /* not owned */
	MxKernelRing *source; /* the kernel's ring, if this is its extension in mx's own memory */
} MxRing;

/**
 * Maps @size bytes, a power of two, of the event @fd. NULL with errno set if it can't. If the event
 * writes backward, the kernel overwrites its oldest records.
 */
MxRing *mx_ring_new(int fd, size_t size, bool is_backward);

void mx_ring_free(MxRing *ring);

/** Makes @ring hold @size bytes, in unlocked memory, as long as they are copied out in time. */
void mx_ring_extend(MxRing *ring, size_t size);

/** Moves what fits from the kernel's ring to the extended @ring. Any thread may call it. */
void mx_ring_copy_out(const MxRing *ring);

/** If the extended @ring is empty, it starts over, so that only a backlog takes memory. */
void mx_ring_rewind(MxRing *ring);

/** Makes the newest record of a backward ring the one at hand. The older ones follow it. */
void mx_ring_start_at_newest(MxRing *ring);

/** Takes note of the records written since the last call. */
void mx_ring_refresh(MxRing *ring);

/** The size of the oldest record noted, or 0 if there is none. */
size_t mx_ring_peek(MxRing *ring, uint32_t *type);

/** The same, but what is no record stays. */
size_t mx_ring_peek_in_place(const MxRing *ring, uint32_t *type);

/** The 64-bit word at @offset in that record. */
uint64_t mx_ring_word(const MxRing *ring, size_t offset);

/** That record's @size bytes in one piece: in place, or copied to @spare if they wrap around. */
const void *mx_ring_record(const MxRing *ring, size_t size, void *spare);

/** Gives that record's room back to the kernel. */
void mx_ring_pop(MxRing *ring, size_t size);
