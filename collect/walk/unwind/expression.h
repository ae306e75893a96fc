#pragma once

#include <elfutils/libdw.h>

#include "collect/walk/unwind/walk.h"

/** Evaluates a DWARF expression of the kind found in CFI, for the frame that @walk is at. */
bool mx_expression_evaluate(const Dwarf_Op *ops, size_t count, const MxWalk *walk, uint64_t cfa,
			    uint64_t *result);
