/*
 * Joins a split unit with its skeleton into an ordinary unit, all but the line table. libdw would
 * open .dwo files unchecked, and before 0.191 reads neither packages nor object files.
 */
#pragma once

#include "display/symbol/dwp.h"

/**
 * Begins @joined, which is zeros, with the unit of @dwp for @skeleton, which is in @main, and finds
 * its @root. False if @dwp has none of this build. @joined must not outlive @dwp or @main.
 */
bool mx_split_join(const MxDwarf *main, Dwarf_Die *skeleton, const MxDwp *dwp, MxDwarf *joined,
		   Dwarf_Die *root);
