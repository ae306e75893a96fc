#include "display/symbol/unit-map.h"

#include "display/symbol/die.h"

struct MxUnitMap {
	MxDebugInfo *info;
	Dwarf *dwarf;
	/* The values of both are offsets of units' entries. */
	MxRanges *listed;   /* in .debug_aranges */
	MxRanges *unlisted; /* of the other units, such as clang's; read when an address needs it */
	GHashTable *indexes;
};

MxUnitMap *mx_unit_map_new(MxDebugInfo *info)
{
	Dwarf *dwarf = mx_debug_info_dwarf(info);
	MxUnitMap *map = g_new0(MxUnitMap, 1);
	Dwarf_Aranges *table;
	Dwarf_Addr start;
	Dwarf_Word size;
	Dwarf_Off unit;
	size_t count;

	map->info = info;
	map->dwarf = dwarf;
	map->listed = mx_ranges_new();
	map->indexes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)mx_unit_index_free);
	if (dwarf_getaranges(dwarf, &table, &count))
		count = 0;
	for (size_t i = 0; i < count; i++)
		if (!dwarf_getarangeinfo(dwarf_onearange(table, i), &start, &size, &unit) && start)
			mx_ranges_add(map->listed, start, start + size, unit);
	mx_ranges_sort(map->listed);
	return map;
}

void mx_unit_map_free(MxUnitMap *map)
{
	if (!map)
		return;
	g_hash_table_unref(map->indexes);
	g_array_unref(map->listed);
	g_clear_pointer(&map->unlisted, g_array_unref);
	g_free(map);
}

static const MxRanges *unlisted_ranges(MxUnitMap *map)
{
	if (map->unlisted)
		return map->unlisted;

	g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
	size_t header_size;
	Dwarf_Die unit;

	for (guint i = 0; i < map->listed->len; i++)
		g_hash_table_add(listed, GSIZE_TO_POINTER(mx_ranges_at(map->listed, i)->value));
	map->unlisted = mx_ranges_new();
	for (Dwarf_Off start = 0, next;
	     !dwarf_nextcu(map->dwarf, start, &next, &header_size, NULL, NULL, NULL) &&
	     next > start;
	     start = next) {
		Dwarf_Off offset = start + header_size;

		if (!g_hash_table_contains(listed, GSIZE_TO_POINTER(offset)) &&
		    dwarf_offdie(map->dwarf, offset, &unit))
			mx_die_add_ranges(&unit, map->unlisted, offset);
	}
	mx_ranges_sort(map->unlisted);
	return map->unlisted;
}

MxUnitIndex *mx_unit_map_find(MxUnitMap *map, uint64_t address)
{
	const MxRange *range = mx_ranges_find(map->listed, address)
				       ?: mx_ranges_find(unlisted_ranges(map), address);

	if (!range)
		return NULL;

	MxUnitIndex *index = g_hash_table_lookup(map->indexes, GSIZE_TO_POINTER(range->value));
	Dwarf_Die unit;

	if (!index && dwarf_offdie(map->dwarf, range->value, &unit)) {
		Dwarf_Die contents = mx_debug_info_full_unit(map->info, &unit);

		index = mx_unit_index_new(&unit, &contents);
		g_hash_table_insert(map->indexes, GSIZE_TO_POINTER(range->value), index);
	}
	return index;
}
