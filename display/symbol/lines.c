#include "display/symbol/lines.h"

#include <dwarf.h>

#include "display/symbol/die.h"

static MxLine keep_line(const char *path, uint64_t line, GStringChunk *strings)
{
	if (!path)
		return (MxLine){ "", 0 };
	return (MxLine){ g_string_chunk_insert_const(strings, path), line <= INT32_MAX ? line : 0 };
}

MxLine mx_line_at(MxUnitMap *units, uint64_t address, GStringChunk *strings)
{
	const MxUnitIndex *index = mx_unit_map_find(units, address);
	g_autofree char *path = NULL;
	int line = 0;

	if (index) {
		Dwarf_Die unit = mx_unit_index_die(index);
		Dwarf_Line *row = dwarf_getsrc_die(&unit, address);
		const char *name = dwarf_linesrc(row, NULL, NULL);

		if (name && !dwarf_lineno(row, &line))
			path = mx_die_path_in_unit(&unit, name);
	}
	return keep_line(path, line, strings);
}

MxLine mx_line_of_call(Dwarf_Die *die, GStringChunk *strings)
{
	g_autofree char *path = mx_die_file(die, DW_AT_call_file);

	return keep_line(path, mx_die_number(die, DW_AT_call_line), strings);
}

MxLine mx_line_of_declaration(Dwarf_Die *die, GStringChunk *strings)
{
	g_autofree char *path = mx_die_file(die, DW_AT_decl_file);

	return keep_line(path, mx_die_number(die, DW_AT_decl_line), strings);
}
