/*
 * Gives libdw a chosen set of debug sections, which may come from several files. Left to itself,
 * libdw inflates every section up front, slowly, and rewrites the image's headers as it does so.
 */
#pragma once

#include <elfutils/libdw.h>

#include "common/elf/section.h"

typedef enum {
	MX_DEBUG_ABBREV,
	MX_DEBUG_ADDR,
	MX_DEBUG_ARANGES,
	MX_DEBUG_FRAME,
	MX_DEBUG_INFO,
	MX_DEBUG_LINE,
	MX_DEBUG_LINE_STR,
	MX_DEBUG_RANGES,
	MX_DEBUG_RNGLISTS,
	MX_DEBUG_STR,
	MX_DEBUG_STR_OFFSETS,
	MX_DEBUG_SECTIONS,
} MxDebugSection;

/** Starts as zeros. Set @sections, which it then owns, and call mx_dwarf_begin(). */
typedef struct {
	GBytes *sections[MX_DEBUG_SECTIONS]; /* NULL for those that it lacks */
	Dwarf *dwarf;
	Elf *elf;
	void *headers;
} MxDwarf;

/** Finds the section @which of @image, whose name has @suffix after it, such as ".dwo" or "". */
MxSection mx_debug_section(const MxImage *image, MxDebugSection which, const char *suffix);

/** Sets @self->dwarf, which is NULL if the sections are of no use. */
bool mx_dwarf_begin(MxDwarf *self);

void mx_dwarf_clear(MxDwarf *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxDwarf, mx_dwarf_clear)
