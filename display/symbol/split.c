#include "display/symbol/split.h"

#include <dwarf.h>

#include "display/symbol/die.h"

/* An abbreviation code that no compiler gets to, in LEB128. */
#define ROOT_CODE 0xff, 0xff, 0x7f

/* Where a split unit is in its sections. */
typedef struct {
	Dwarf_Half version;
	uint8_t offset_size;
	Dwarf_Off abbreviations;
	Dwarf_Off start, root, first_child, end;
} UnitLayout;

static uint64_t id_of(Dwarf_CU *unit)
{
	uint64_t id;

	return dwarf_cu_info(unit, NULL, NULL, NULL, NULL, &id, NULL, NULL) ? 0 : id;
}

static bool find_layout(Dwarf *dwarf, uint64_t id, UnitLayout *layout)
{
	Dwarf_Die root, child;
	size_t header;

	for (layout->start = 0;
	     !dwarf_next_unit(dwarf, layout->start, &layout->end, &header, &layout->version,
			      &layout->abbreviations, NULL, &layout->offset_size, NULL, NULL) &&
	     layout->end > layout->start;
	     layout->start = layout->end) {
		layout->root = layout->start + header;
		if (!dwarf_offdie(dwarf, layout->root, &root) || id_of(root.cu) != id)
			continue;
		if (dwarf_child(&root, &child))
			return false;
		layout->first_child = dwarf_dieoffset(&child);
		return layout->first_child < layout->end;
	}
	return false;
}

static GBytes *with_root_abbreviation(GBytes *old, Dwarf_Off offset)
{
	static const uint8_t root[] = { ROOT_CODE,
					DW_TAG_compile_unit,
					DW_CHILDREN_yes,
					DW_AT_low_pc,
					DW_FORM_addr,
					DW_AT_producer,
					DW_FORM_string,
					0,
					0 };
	size_t size = 0;
	const uint8_t *bytes = old ? g_bytes_get_data(old, &size) : NULL;

	if (offset >= size)
		return NULL;

	GByteArray *table = g_byte_array_new();

	g_byte_array_append(table, bytes, offset);
	g_byte_array_append(table, root, sizeof(root));
	g_byte_array_append(table, bytes + offset, size - offset);
	return g_byte_array_free_to_bytes(table);
}

/*
 * Ranges count from the skeleton's address, so the new root has that. It takes the room of the old
 * root and of the unit's id, and is padded with a string, since references forbid moving the rest.
 */
static GBytes *with_root(GBytes *old, const UnitLayout *layout, uint64_t address)
{
	static const uint8_t code[] = { ROOT_CODE };
	size_t root = layout->root - layout->start - (layout->version >= 5 ? sizeof(uint64_t) : 0);
	size_t padding = root + sizeof(code) + sizeof(address);
	size_t children = layout->first_child - layout->start, size = layout->end - layout->start;
	size_t type = (layout->offset_size == 8 ? 12 : 4) + sizeof(layout->version);
	const uint8_t *source = g_bytes_get_region(old, 1, layout->start, size);

	if (!source || padding >= children)
		return NULL;

	uint8_t *unit = g_memdup2(source, size);

	if (layout->version >= 5)
		unit[type] = DW_UT_compile;
	memcpy(unit + root, code, sizeof(code));
	memcpy(unit + root + sizeof(code), &address, sizeof(address));
	memset(unit + padding, ' ', children - padding);
	unit[children - 1] = '\0';
	return g_bytes_new_take(unit, size);
}

static GBytes *tail_of(GBytes *section, uint64_t offset)
{
	size_t size = section ? g_bytes_get_size(section) : 0;

	return offset < size ? g_bytes_new_from_bytes(section, offset, size - offset) : NULL;
}

bool mx_split_join(const MxDwarf *main, Dwarf_Die *skeleton, const MxDwp *dwp, MxDwarf *joined,
		   Dwarf_Die *root)
{
	uint64_t id = id_of(skeleton->cu);
	g_auto(MxDwarf) split = { 0 };
	GBytes **sections = joined->sections;
	Dwarf_Addr address;
	Dwarf_CU *unit;
	UnitLayout layout;

	if (!mx_dwp_find(dwp, id, &split) || !mx_dwarf_begin(&split) ||
	    !find_layout(split.dwarf, id, &layout))
		return false;
	sections[MX_DEBUG_INFO] = with_root(split.sections[MX_DEBUG_INFO], &layout,
					    dwarf_lowpc(skeleton, &address) ? 0 : address);
	sections[MX_DEBUG_ABBREV] =
		with_root_abbreviation(split.sections[MX_DEBUG_ABBREV], layout.abbreviations);
	sections[MX_DEBUG_STR] = g_steal_pointer(&split.sections[MX_DEBUG_STR]);
	sections[MX_DEBUG_STR_OFFSETS] = g_steal_pointer(&split.sections[MX_DEBUG_STR_OFFSETS]);
	sections[MX_DEBUG_RNGLISTS] = g_steal_pointer(&split.sections[MX_DEBUG_RNGLISTS]);
	sections[MX_DEBUG_ADDR] = tail_of(main->sections[MX_DEBUG_ADDR],
					  mx_die_number(skeleton, DW_AT_addr_base)
						  ?: mx_die_number(skeleton, DW_AT_GNU_addr_base));
	sections[MX_DEBUG_RANGES] = tail_of(main->sections[MX_DEBUG_RANGES],
					    mx_die_number(skeleton, DW_AT_GNU_ranges_base));
	return mx_dwarf_begin(joined) &&
	       !dwarf_get_units(joined->dwarf, NULL, &unit, NULL, NULL, root, NULL);
}
