/* Reads source lines from DWARF, whose line tables must be there. File names go into @strings. */
#pragma once

#include "display/symbol/module.h"
#include "display/symbol/unit-map.h"

/** The line of the innermost function at @address. */
MxLine mx_line_at(MxUnitMap *units, uint64_t address, GStringChunk *strings);

/** The line that makes the inlined call @die. */
MxLine mx_line_of_call(const MxDebugInfo *info, Dwarf_Die *die, GStringChunk *strings);

/** The line that declares the function @die. */
MxLine mx_line_of_declaration(const MxDebugInfo *info, Dwarf_Die *die, GStringChunk *strings);

/** Appends to @lines (uint32_t) those of @file that have code in the unit that holds @address. */
void mx_lines_with_code(MxUnitMap *units, uint64_t address, const char *file, GArray *lines);
