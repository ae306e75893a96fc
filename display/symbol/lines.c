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

/* dwarf_decl_file() refuses file 0, which is the main file in clang's DWARF 5. */
static char *file_of(const MxDebugInfo *info, Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word index;
	Dwarf_Die unit;
	Dwarf_Half version;
	Dwarf_Files *files;

	if (dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &index) ||
	    !mx_debug_info_line_unit(info, attribute.cu, &unit) ||
	    dwarf_cu_info(unit.cu, &version, NULL, NULL, NULL, NULL, NULL, NULL) ||
	    (!index && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL))
		return NULL;

	const char *path = dwarf_filesrc(files, index, NULL, NULL);

	return path ? mx_die_path_in_unit(&unit, path) : NULL;
}

MxLine mx_line_of_call(const MxDebugInfo *info, Dwarf_Die *die, GStringChunk *strings)
{
	g_autofree char *path = file_of(info, die, DW_AT_call_file);

	return keep_line(path, mx_die_number(die, DW_AT_call_line), strings);
}

MxLine mx_line_of_declaration(const MxDebugInfo *info, Dwarf_Die *die, GStringChunk *strings)
{
	g_autofree char *path = file_of(info, die, DW_AT_decl_file);

	return keep_line(path, mx_die_number(die, DW_AT_decl_line), strings);
}

void mx_lines_with_code(MxUnitMap *units, uint64_t address, const char *file, GArray *lines)
{
	const MxUnitIndex *index = mx_unit_map_find(units, address);
	Dwarf_Die unit = index ? mx_unit_index_die(index) : (Dwarf_Die){ 0 };
	const char *last_name = NULL;
	bool is_in_file = false;
	Dwarf_Lines *rows;
	size_t count;

	if (!index || dwarf_getsrclines(&unit, &rows, &count))
		return;
	for (size_t i = 0; i < count; i++) {
		Dwarf_Line *row = dwarf_onesrcline(rows, i);
		const char *name = dwarf_linesrc(row, NULL, NULL);
		int line;

		if (name != last_name) {
			g_autofree char *path = name ? mx_die_path_in_unit(&unit, name) : NULL;

			is_in_file = !g_strcmp0(path, file);
			last_name = name;
		}
		if (is_in_file && !dwarf_lineno(row, &line) && line > 0)
			g_array_append_vals(lines, &(uint32_t){ line }, 1);
	}
}
