/* Finds the compilation unit that an address came from. */
#pragma once

#include "display/symbol/debuginfo.h"
#include "display/symbol/unit-index.h"

typedef struct MxUnitMap MxUnitMap;

/** @info must outlive the map. */
MxUnitMap *mx_unit_map_new(MxDebugInfo *info);

/** The index, which belongs to @map, of the unit with code at @address; or NULL. */
MxUnitIndex *mx_unit_map_find(MxUnitMap *map, uint64_t address);

void mx_unit_map_free(MxUnitMap *map);
