/* The function symbols of an object, by address and by name. Entries belong to the table. */
#pragma once

#include "common/elf/pclntab.h"
#include "display/symbol/dynamic.h"
#include "display/symbol/ranges.h"

typedef struct MxSymtab MxSymtab;

typedef struct {
	const char *name; /* with its suffixes and version */
	uint64_t address;
	uint64_t size;
	uint32_t unit;   /* numbers the source file of a static function; 0 for the others */
	uint8_t binding; /* STB_ */
	bool is_dynamic; /* from .dynsym, which leaves most functions out */
	bool is_go;      /* from Go's table, whose names have no suffixes */
} MxSymtabEntry;

/** Reads @dynamic, @go and the .symtab of @image, if any. They must outlive the table. */
MxSymtab *mx_symtab_new(const MxImage *image, const MxDynamic *dynamic, const MxGoTable *go);

/** The best name of the symbol whose size covers @address, or NULL. */
const MxSymtabEntry *mx_symtab_covering(const MxSymtab *symtab, uint64_t address);

/** The best name of @address itself, with or without a size, or NULL. */
const MxSymtabEntry *mx_symtab_at(const MxSymtab *symtab, uint64_t address);

/** The entries whose name, without suffixes, is that of @name. Free with g_ptr_array_unref(). */
GPtrArray *mx_symtab_named(MxSymtab *symtab, const char *name);

/** The Go function called @name, or NULL. Of one and its wrappers, it is the largest. */
const MxSymtabEntry *mx_symtab_go_function(MxSymtab *symtab, const char *name);

/** The extents of all entries. */
const MxRanges *mx_symtab_ranges(const MxSymtab *symtab);

void mx_symtab_free(MxSymtab *symtab);
