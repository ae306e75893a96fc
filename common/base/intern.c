#include "common/base/intern.h"

#include "common/base/pages.h"

#define FIRST_SLOTS 64

static uint32_t capacity_of(uint32_t slot_count)
{
	return slot_count / 4 * 3;
}

void mx_id_table_grow(MxIdTable *table)
{
	g_autofree uint64_t *old = table->slots;
	uint32_t old_count = table->slot_count;

	table->slot_count = MAX(2 * old_count, FIRST_SLOTS);
	table->slots = mx_pages_make_huge(g_new0(uint64_t, table->slot_count));
	table->room += capacity_of(table->slot_count) - capacity_of(old_count);
	for (uint32_t i = 0; i < old_count; i++) {
		size_t at = mx_id_table_home(table, old[i] >> 32) - table->slots;

		while (old[i] && table->slots[at])
			at = (at + 1) & (table->slot_count - 1);
		table->slots[at] |= old[i];
	}
}

static uint32_t hash_of(MxPair pair)
{
	const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
	uint64_t mixed = pair.first * odd + pair.second;

	return (mixed ^ mixed >> 32) * odd >> 32;
}

static bool is_pair(const void *interner, uint32_t number, const void *pair)
{
	return !memcmp(&((const MxInterner *)interner)->pairs[number - 1], pair, sizeof(MxPair));
}

uint32_t mx_intern(MxInterner *interner, MxPair pair, bool *is_new)
{
	MxIdTable *table = &interner->table;

	if (!table->room) {
		mx_id_table_grow(table);
		interner->pairs = g_renew(MxPair, interner->pairs, capacity_of(table->slot_count));
	}
	uint32_t number = mx_id_table_add(table, hash_of(pair), is_pair, interner, &pair,
					  interner->count + 1);

	*is_new = number > interner->count;
	if (*is_new)
		interner->pairs[interner->count++] = pair;
	return interner->forgotten + number;
}

uint32_t mx_interner_find(const MxInterner *interner, MxPair pair)
{
	uint32_t number = interner->count ? *mx_id_table_find(&interner->table, hash_of(pair),
							      is_pair, interner, &pair)
					  : 0;

	return number ? interner->forgotten + number : 0;
}

size_t mx_interner_bytes(const MxInterner *interner)
{
	return interner->count * sizeof(MxPair) + interner->table.slot_count * sizeof(uint64_t);
}

void mx_interner_forget(MxInterner *interner)
{
	g_free(interner->pairs);
	g_free(interner->table.slots);
	*interner = (MxInterner){ .forgotten = interner->forgotten + interner->count };
}
