/* Finds the index in the profile of what a process knows by an untrusted id. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/** Starts zeroed. Costs no memory while ids and indexes both count up, as they do when intact. */
typedef struct {
	uint32_t base; /* the ids up to @dense have the index `base + id` */
	uint32_t dense;
	GHashTable *others;
} MxIdMap;

/** The index of @id, or 0. */
static inline uint32_t mx_id_map_find(const MxIdMap *map, uint64_t id)
{
	if (id && id <= map->dense)
		return map->base + id;
	if (!map->others || id > UINT32_MAX)
		return 0;
	return GPOINTER_TO_UINT(g_hash_table_lookup(map->others, GUINT_TO_POINTER(id)));
}

/** Fails if @id is 0, too large or taken. @index is not 0. */
bool mx_id_map_add(MxIdMap *map, uint64_t id, uint32_t index);

void mx_id_map_clear(MxIdMap *map);
