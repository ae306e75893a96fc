/*
 * Reads the ring into which a process's threads write their spans. Each takes the next number, and
 * writes the slot of that number whenever it gets to it, without a look at the reader. The memory
 * is untrusted.
 */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "collect/api/mx.h"

typedef struct mx_span_slot_ MxSpanSlot;
typedef struct mx_span_region_ MxSpanRegion;

typedef struct {
	const MxSpanSlot *slots;
	uint64_t next;
	GArray *holes; /* uint64_t: earlier numbers that are yet to be written */
	uint64_t lost; /* those that were overwritten unread */
} MxSpanRing;

void mx_span_ring_init(MxSpanRing *ring, const MxSpanSlot *slots);
void mx_span_ring_clear(MxSpanRing *ring);

/** Hands each new span to @take. It returns even while more keep coming. */
void mx_span_ring_read(MxSpanRing *ring, void (*take)(const MxSpanSlot *slot, void *context),
		       void *context);
