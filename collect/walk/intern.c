#include "collect/walk/intern.h"

#include <glib.h>

typedef struct {
	uint64_t first, second;
	uint32_t id;
} Entry;

struct MxInterner {
	GHashTable *entries;
};

static guint hash_entry(const void *data)
{
	const Entry *entry = data;
	const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);

	return (entry->first * odd + entry->second) * odd >> 32;
}

static gboolean entries_equal(const void *left, const void *right)
{
	return !memcmp(left, right, offsetof(Entry, id));
}

MxInterner *mx_interner_new(void)
{
	MxInterner *interner = g_new(MxInterner, 1);

	interner->entries = g_hash_table_new_full(hash_entry, entries_equal, g_free, NULL);
	return interner;
}

void mx_interner_free(MxInterner *interner)
{
	g_hash_table_unref(interner->entries);
	g_free(interner);
}

uint32_t mx_intern(MxInterner *interner, uint64_t first, uint64_t second, bool *is_new)
{
	Entry entry = { first, second, g_hash_table_size(interner->entries) + 1 };
	const Entry *known = g_hash_table_lookup(interner->entries, &entry);

	*is_new = !known;
	if (known)
		return known->id;
	g_hash_table_add(interner->entries, g_memdup2(&entry, sizeof(entry)));
	return entry.id;
}
