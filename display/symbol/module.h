/*
 * Names the code in one recorded ELF object. Nothing is opened or read before it is asked for.
 * Strings and functions belong to the module. A module serves one thread at a time; different
 * modules can be used side by side.
 */
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>
#include <stdint.h>

#include "common/base/cursor.h"
#include "common/format/records.h"

typedef struct MxModule MxModule;

/** A function of the source. All its copies in a module, inlined or split off, are one. */
typedef struct {
	const char *mangled;    /* as linked; for stripped code, "<static>@0x1a2b0 (libz.so.1)" */
	const char *long_name;  /* demangled, with parameters */
	const char *short_name; /* demangled, without parameters */
	uint64_t address;       /* 0, like @size, if it exists only inlined */
	uint64_t size;
} MxSymbol;

typedef struct {
	const char *file; /* "" if it is not known */
	uint32_t line;    /* 0 likewise */
} MxLine;

/** A stretch of a physical function's code. */
typedef struct {
	const char *piece; /* the suffix of a part that was split off, such as ".cold"; or NULL */
	uint64_t address;
	uint64_t offset; /* in the file */
	MxCursor bytes;
} MxExtent;

/** Copies @object, which was recorded in the experiment at @experiment. */
MxModule *mx_module_new(const MxObjectRecord *object, const char *experiment);

const MxObjectRecord *mx_module_object(const MxModule *module);

/** Its DWARF, with the line tables; or NULL. */
Dwarf *mx_module_dwarf(MxModule *module);

/** Whether any of its code can have lines. */
bool mx_module_has_lines(MxModule *module);

/** The function that stands for the whole module, such as "<libc.so.6>". */
const MxSymbol *mx_module_whole(MxModule *module);

/** Appends to @symbols each function of the symbol and unwind tables once, in order of address. */
void mx_module_functions(MxModule *module, GPtrArray *symbols);

/** Appends to @extents the MxExtent of each part of @symbol that the file holds, its own first. */
void mx_module_extents(MxModule *module, const MxSymbol *symbol, GArray *extents);

/**
 * The physical function at @offset in the file. Never NULL: without the file, each offset is a
 * function such as "libz.so.1+0x1a2b7". Reads no DWARF.
 */
const MxSymbol *mx_module_function(MxModule *module, uint64_t offset);

/** The physical function at @address, or NULL if the file has nothing there. */
const MxSymbol *mx_module_function_at(MxModule *module, uint64_t address);

/** The function of another object whose address is stored at the address @slot, or NULL. */
const MxSymbol *mx_module_import(MxModule *module, uint64_t slot);

/** Appends to @symbols the functions inlined at @offset, outermost first. */
void mx_module_inlined(MxModule *module, uint64_t offset, GPtrArray *symbols);

/** Appends to @lines the MxLine of the physical function at @offset, and of each inlined one. */
void mx_module_lines(MxModule *module, uint64_t offset, GArray *lines);

/** The source file of @symbol, which may take reading DWARF, or "". */
const char *mx_module_source_file(MxModule *module, const MxSymbol *symbol);

/** Likewise, with the line that declares it. */
MxLine mx_module_declaration(MxModule *module, const MxSymbol *symbol);

/** Appends to @lines (uint32_t) those of @file that have code in the unit that holds @offset. */
void mx_module_lines_with_code(MxModule *module, uint64_t offset, const char *file, GArray *lines);

/** Why the names asked for so far are missing, such as a file that has changed, or NULL. */
const char *mx_module_problem(const MxModule *module);

void mx_module_free(MxModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxModule, mx_module_free)
