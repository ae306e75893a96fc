/*
 * Names the code in one recorded ELF object. Nothing is opened or read before it is asked for.
 * Strings and functions belong to the module. A module serves one thread at a time; different
 * modules can be used side by side.
 */
#pragma once

#include <glib.h>
#include <stdint.h>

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

/** Copies @object, which was recorded in the experiment at @experiment. */
MxModule *mx_module_new(const MxObjectRecord *object, const char *experiment);

/**
 * The physical function at @offset in the file. Never NULL: without the file, each offset is a
 * function such as "libz.so.1+0x1a2b7". Reads no DWARF.
 */
const MxSymbol *mx_module_function(MxModule *module, uint64_t offset);

/** Appends to @symbols the functions inlined at @offset, outermost first. */
void mx_module_inlined(MxModule *module, uint64_t offset, GPtrArray *symbols);

/** Appends to @lines the MxLine of the physical function at @offset, and of each inlined one. */
void mx_module_lines(MxModule *module, uint64_t offset, GArray *lines);

/** The source file of @symbol, which may take reading DWARF, or "". */
const char *mx_module_source_file(MxModule *module, const MxSymbol *symbol);

/** Why the names asked for so far are missing, such as a file that has changed, or NULL. */
const char *mx_module_problem(const MxModule *module);

void mx_module_free(MxModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxModule, mx_module_free)
