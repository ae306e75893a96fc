/* Visits DWARF entries in order, each at most once, however damaged they are. */
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>

/** Says whether to visit the children of @die, which inherit what it leaves in *@state. */
typedef bool (*MxDieVisitor)(Dwarf_Die *die, unsigned *state, void *context);

/** Visits what is below @root. The state of its children is 0. */
void mx_die_walk(Dwarf_Die *root, MxDieVisitor visit, void *context);
