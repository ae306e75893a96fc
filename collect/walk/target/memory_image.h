/* Images of objects that have no file. */
#pragma once

#include "collect/event/event.h"
#include "collect/memory/memory.h"
#include "common/elf/image.h"

/** The kernel's vDSO, or NULL if @map is of another one than mx's own. */
MxImage *mx_memory_image_of_vdso(const MxMapEvent *map);

/** Whether the process has an ELF header where that of @map's file would be. */
bool mx_memory_image_has_header(MxMemory *memory, const MxMapEvent *map);

/**
 * Rebuilds a deleted file from the process that maps it, or returns NULL. The image has code, CFI
 * and exported names. Writable data, which may hold secrets, is left out. The loader must have
 * mapped all segments.
 */
MxImage *mx_memory_image_rebuild(MxMemory *memory, const MxMapEvent *map);
