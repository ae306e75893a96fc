#include "common/base/intern.h"

#include <glib.h>

#define FIRST_SLOTS 64

static uint32_t hash_of(MxPair pair)
{
	const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
	uint64_t mixed = pair.first * odd + pair.second;

	return (mixed ^ mixed >> 32) * odd >> 32;
}

/* The slot that has @pair, or the free one in which it belongs. */
static uint64_t *find_slot(const MxInterner *interner, MxPair pair, uint32_t hash)
{
	for (size_t at = hash;; at++) {
		uint64_t *slot = &interner->slots[at & (interner->slot_count - 1)];

		if (!*slot || (*slot >> 32 == hash &&
			       !memcmp(&interner->pairs[(uint32_t)*slot - 1], &pair, sizeof(pair))))
			return slot;
	}
}

static void grow(MxInterner *interner)
{
	size_t count = MAX(2 * interner->slot_count, FIRST_SLOTS);
	uint64_t *slots = g_new0(uint64_t, count);

	for (size_t i = 0; i < interner->slot_count; i++) {
		size_t at = interner->slots[i] >> 32;

		if (!interner->slots[i])
			continue;
		while (slots[at & (count - 1)])
			at++;
		slots[at & (count - 1)] = interner->slots[i];
	}
	g_free(interner->slots);
	interner->slots = slots;
	interner->slot_count = count;
	interner->pairs = g_renew(MxPair, interner->pairs, count / 2);
}

uint32_t mx_intern(MxInterner *interner, MxPair pair, bool *is_new)
{
	if (interner->count == interner->slot_count / 2)
		grow(interner);

	uint32_t hash = hash_of(pair);
	uint64_t *slot = find_slot(interner, pair, hash);

	*is_new = !*slot;
	if (*is_new) {
		interner->pairs[interner->count++] = pair;
		*slot = (uint64_t)hash << 32 | interner->count;
	}
	return interner->forgotten + (uint32_t)*slot;
}

uint32_t mx_interner_find(const MxInterner *interner, MxPair pair)
{
	uint32_t number = interner->count ? *find_slot(interner, pair, hash_of(pair)) : 0;

	return number ? interner->forgotten + number : 0;
}

size_t mx_interner_bytes(const MxInterner *interner)
{
	return interner->count * sizeof(MxPair) + interner->slot_count * sizeof(uint64_t);
}

void mx_interner_forget(MxInterner *interner)
{
	g_free(interner->pairs);
	g_free(interner->slots);
	*interner = (MxInterner){ .forgotten = interner->forgotten + interner->count };
}
