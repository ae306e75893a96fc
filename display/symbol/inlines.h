/* Turns DWARF's inlined calls into the same symbols that physical functions have. */
#pragma once

#include <elfutils/libdw.h>

#include "display/symbol/functions.h"
#include "display/symbol/unit-map.h"

typedef struct MxInlines MxInlines;

/** The arguments must outlive the result. */
MxInlines *mx_inlines_new(MxUnitMap *units, MxFunctions *functions, MxNames *names);

/**
 * Appends to @symbols the functions inlined at @address, outermost first, and to @calls the
 * Dwarf_Die of each one's call. Either may be NULL.
 */
void mx_inlines_at(MxInlines *inlines, uint64_t address, GPtrArray *symbols, GArray *calls);

/** Finds the entry that describes @symbol, which is physical or came from mx_inlines_at(). */
bool mx_inlines_describe(MxInlines *inlines, const MxSymbol *symbol, Dwarf_Die *die);

void mx_inlines_free(MxInlines *inlines);
