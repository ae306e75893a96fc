/* Turns DWARF's inlined calls into the same symbols that physical functions have. */
#pragma once

#include <elfutils/libdw.h>

#include "display/symbol/functions.h"

typedef struct MxInlines MxInlines;

/** The arguments must outlive the result. */
MxInlines *mx_inlines_new(Dwarf *dwarf, MxFunctions *functions, MxNames *names);

/** Appends to @symbols the functions inlined at @address, outermost first. */
void mx_inlines_at(MxInlines *inlines, uint64_t address, GPtrArray *symbols);

/** Finds the entry that describes @symbol, which is physical or came from mx_inlines_at(). */
bool mx_inlines_describe(MxInlines *inlines, const MxSymbol *symbol, Dwarf_Die *die);

void mx_inlines_free(MxInlines *inlines);
