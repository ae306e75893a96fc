/*
 * Numbers distinct things 1, 2, 3... in the order that they are first seen. Walks and views look up
 * too many to afford GHashTable's cache misses.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/** Finds ids by the hash of their keys, which its owner keeps. Starts as zeros; free the slots. */
typedef struct {
	uint64_t *slots; /* a hash and then an id; or 0 */
	uint32_t slot_count;
	uint32_t room; /* for how many more ids */
} MxIdTable;

/** Whether @id, among those of @owner, has @key. */
typedef bool (*MxIdTest)(const void *owner, uint32_t id, const void *key);

void mx_id_table_grow(MxIdTable *table);

static inline uint64_t *mx_id_table_home(const MxIdTable *table, uint32_t hash)
{
	return &table->slots[(uint64_t)hash * table->slot_count >> 32];
}

/** The slot of @key, or the free one in which it belongs. @table must have grown once. */
G_ALWAYS_INLINE static inline uint64_t *mx_id_table_find(const MxIdTable *table, uint32_t hash,
							 MxIdTest has_key, const void *owner,
							 const void *key)
{
	for (size_t at = mx_id_table_home(table, hash) - table->slots;; at++) {
		uint64_t *slot = &table->slots[at & (table->slot_count - 1)];

		if (!*slot || (*slot >> 32 == hash && has_key(owner, (uint32_t)*slot, key)))
			return slot;
	}
}

/** The id of @key, which is @next if it had none. */
G_ALWAYS_INLINE static inline uint32_t mx_id_table_add(MxIdTable *table, uint32_t hash,
						       MxIdTest has_key, const void *owner,
						       const void *key, uint32_t next)
{
	if (!table->room)
		mx_id_table_grow(table);

	uint64_t *slot = mx_id_table_find(table, hash, has_key, owner, key);

	if (!*slot) {
		*slot = (uint64_t)hash << 32 | next;
		table->room--;
	}
	return (uint32_t)*slot;
}

typedef struct {
	uint64_t first, second;
} MxPair;

/** Of pairs of words. Starts as zeros. */
typedef struct {
	uint32_t forgotten; /* the ids up to this one */
	uint32_t count;     /* of the others */
	MxPair *pairs;      /* by id */
	MxIdTable table;    /* of one more than their indexes */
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
