/* Lines and inlined functions of Go code, from the table that even a stripped program has. */
#pragma once

#include "common/elf/pclntab.h"
#include "display/symbol/functions.h"

typedef struct MxGoLines MxGoLines;

/** The arguments must outlive the result. NULL if @table is empty. */
MxGoLines *mx_go_lines_new(const MxGoTable *table, MxFunctions *functions, MxNames *names);

/* The rest return false, and do nothing, if @go is NULL or the code is not Go's. */

/** Appends to @symbols the functions inlined at @address, outermost first. */
bool mx_go_lines_inlined(MxGoLines *go, uint64_t address, GPtrArray *symbols);

/** Appends to @lines the MxLine of the physical function at @address, and of each inlined one. */
bool mx_go_lines_at(MxGoLines *go, uint64_t address, GArray *lines);

/** Finds where @symbol begins, which is physical or came from mx_go_lines_inlined(). */
bool mx_go_lines_declaration(MxGoLines *go, const MxSymbol *symbol, MxLine *line);

/** Appends to @lines (uint32_t) those of @file that have code in the package at @address. */
bool mx_go_lines_with_code(MxGoLines *go, uint64_t address, const char *file, GArray *lines);

void mx_go_lines_free(MxGoLines *go);
