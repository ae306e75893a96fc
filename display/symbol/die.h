/* Questions about one DWARF entry. A damaged entry has no answer; none of them loops. */
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>

#include "display/symbol/ranges.h"

/** How deeply entries may nest before the rest are ignored. */
#define MX_MAX_DIE_DEPTH 256

/** The attribute of @die or of what it is an instance or definition of; NULL or 0 without one. */
const char *mx_die_string(Dwarf_Die *die, unsigned attribute);
uint64_t mx_die_number(Dwarf_Die *die, unsigned attribute);

/** Follows the references of kind @name from @die to their end. */
Dwarf_Die mx_die_follow(Dwarf_Die *die, unsigned attribute);

/** Adds the addresses of @die to @ranges with @value, and says whether it has any. */
bool mx_die_add_ranges(Dwarf_Die *die, MxRanges *ranges, uint64_t value);

const char *mx_die_linkage_name(Dwarf_Die *die);

/** Whether other files can call the function @die. */
bool mx_die_is_external(Dwarf_Die *die);

/** Its name after those of the namespaces and classes around it, or NULL. g_free() it. */
char *mx_die_qualified_name(Dwarf_Die *die);

/** @path, made absolute with the directory in which @unit was compiled. g_free() it. */
char *mx_die_path_in_unit(Dwarf_Die *unit, const char *path);
