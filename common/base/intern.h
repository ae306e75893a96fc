/* Numbers distinct pairs of words 1, 2, 3... in the order that they are first seen. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
	uint64_t first, second;
} MxPair;

/** Starts as zeros. A walk looks up too many pairs to afford GHashTable's cache misses. */
typedef struct {
	uint32_t forgotten; /* the ids up to this one */
	uint32_t count;     /* of the others */
	MxPair *pairs;      /* by id */
	uint64_t *slots;    /* the upper half of a hash, and one more than an index; or 0 */
	size_t slot_count;
} MxInterner;

uint32_t mx_intern(MxInterner *interner, MxPair pair, bool *is_new);

/** The id of @pair, or 0. It changes nothing, so threads can call it at once. */
uint32_t mx_interner_find(const MxInterner *interner, MxPair pair);

/** The pair of an @id that is not forgotten. */
static inline const MxPair *mx_interner_pair(const MxInterner *interner, uint32_t id)
{
	return &interner->pairs[id - interner->forgotten - 1];
}

size_t mx_interner_bytes(const MxInterner *interner);

/** Frees its memory. A pair that comes again gets a new id. */
void mx_interner_forget(MxInterner *interner);
