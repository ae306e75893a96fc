#include "display/load/idmap.h"

bool mx_id_map_add(MxIdMap *map, uint64_t id, uint32_t index)
{
	if (!id || id > UINT32_MAX || mx_id_map_find(map, id))
		return false;
	if (!map->dense)
		map->base = index - 1;
	if (id == map->dense + UINT64_C(1) && index == map->base + id) {
		map->dense++;
		return true;
	}
	if (!map->others)
		map->others = g_hash_table_new(NULL, NULL);
	g_hash_table_insert(map->others, GUINT_TO_POINTER(id), GUINT_TO_POINTER(index));
	return true;
}

void mx_id_map_clear(MxIdMap *map)
{
	g_clear_pointer(&map->others, g_hash_table_unref);
}
