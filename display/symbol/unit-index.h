/* The functions of one compilation unit, and what is inlined in them, indexed as needed. */
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>
#include <stdbool.h>

typedef struct MxUnitIndex MxUnitIndex;

/** @contents is @die again, unless that is the skeleton of a split unit. */
MxUnitIndex *mx_unit_index_new(Dwarf_Die *die, Dwarf_Die *contents);

Dwarf_Die mx_unit_index_die(const MxUnitIndex *unit);

/** Finds the out-of-line function that holds @address. */
bool mx_unit_index_function(const MxUnitIndex *unit, uint64_t address, Dwarf_Die *die);

/** Appends to @calls the Dwarf_Die of each inlined call that holds @address, innermost first. */
void mx_unit_index_calls(MxUnitIndex *unit, uint64_t address, GArray *calls);

/** An address in the unit's out-of-line copy of the abstract function @origin, or 0. */
uint64_t mx_unit_index_copy_of(const MxUnitIndex *unit, const Dwarf_Die *origin);

void mx_unit_index_free(MxUnitIndex *unit);
