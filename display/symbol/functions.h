/* Divides an object's code into physical functions, without DWARF. */
#pragma once

#include "display/symbol/names.h"
#include "display/symbol/symtab.h"

typedef struct MxFunctions MxFunctions;

/** @debug is the debug file of @image, or NULL. The arguments must outlive the result. */
MxFunctions *mx_functions_new(const MxImage *image, const MxImage *debug, const MxGoTable *go,
			      MxNames *names);

/** The function at @address. Never NULL. */
const MxSymbol *mx_functions_find(MxFunctions *functions, uint64_t address);

/** The imported function whose address is stored at @slot, or NULL. */
const MxSymbol *mx_functions_import(MxFunctions *functions, uint64_t slot);

MxSymtab *mx_functions_symtab(const MxFunctions *functions);

void mx_functions_free(MxFunctions *functions);
