/* Makes the MxSymbols of a module and owns them. */
#pragma once

#include "display/symbol/module.h"
#include "display/symbol/symtab.h"

typedef struct MxNames MxNames;

/** @path is the object's; its last part goes into the names of stripped code. */
MxNames *mx_names_new(const char *path);

/** Lets names depend on the other ones in @symtab, which must last while symbols are made. */
void mx_names_use_symtab(MxNames *names, const MxSymtab *symtab);

/** Likewise for the names in @dwarf. */
void mx_names_use_dwarf(MxNames *names, Dwarf *dwarf);

/**
 * The symbol at @address. If that is new, it is named @link_name, less its suffixes, plus @tag;
 * or after the address if @link_name is NULL.
 */
const MxSymbol *mx_names_physical(MxNames *names, uint64_t address, uint64_t size,
				  const char *link_name, const char *tag);

/** The same for a Go function, whose @name is taken whole. */
const MxSymbol *mx_names_go(MxNames *names, uint64_t address, uint64_t size, const char *name);

/** The symbol without an address that @key identifies. If that is new, it is named @name. */
const MxSymbol *mx_names_inlined(MxNames *names, const char *key, const char *name);

/** The symbol for @offset in a file that can't be read, or that has no code there. */
const MxSymbol *mx_names_unplaced(MxNames *names, uint64_t offset);

void mx_names_free(MxNames *names);
