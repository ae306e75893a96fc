/* Opens an object's DWARF, which dwz or -gsplit-dwarf may have spread over several files. */
#pragma once

#include <elfutils/libdw.h>

#include "common/elf/image.h"
#include "common/format/records.h"

typedef struct MxDebugInfo MxDebugInfo;

/** @image is @object or its debug file. All three must outlive the result. NULL without DWARF. */
MxDebugInfo *mx_debug_info_open(const MxImage *image, const MxObjectRecord *object,
				const char *experiment);

/** The DWARF, without location lists. Its line tables need mx_debug_info_need_lines() first. */
Dwarf *mx_debug_info_dwarf(const MxDebugInfo *info);

void mx_debug_info_need_lines(MxDebugInfo *info);

/** The DIE with the contents of @unit: itself, or that of its split unit if that is found. */
Dwarf_Die mx_debug_info_full_unit(MxDebugInfo *info, Dwarf_Die *unit);

/** Finds the DIE that has the line table of @unit: its own @root, or its skeleton. */
bool mx_debug_info_line_unit(const MxDebugInfo *info, Dwarf_CU *unit, Dwarf_Die *root);

void mx_debug_info_free(MxDebugInfo *info);
