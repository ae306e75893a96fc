/*
 * The table that the runtime of Go 1.18 and later keeps of its own functions: their names, frame
 * sizes, lines and inlined calls. Stripping leaves it. Strings last as long as the image.
 */
#pragma once

#include "common/elf/image.h"

typedef struct {
	const MxImage *image;
	bool has_start_lines; /* from Go 1.20 */
	uint32_t count;       /* of functions; 0 if there is no table */
	uint64_t text;        /* where their offsets count from */
	uint64_t data;        /* likewise for what they have beside the table */
	MxCursor names, units, files, runs, functions;
} MxGoTable;

/** A function has each of these for each of its instructions. */
typedef enum {
	MX_GO_DEPTH, /* how far the stack pointer is below the return address */
	MX_GO_FILE,
	MX_GO_LINE,
	MX_GO_CALL, /* the number of the innermost inlined call, or -1 */
	MX_GO_VALUES,
} MxGoValue;

typedef struct {
	const char *name;
	uint64_t entry;
	uint32_t unit;       /* the same for all of a package */
	uint32_t start_line; /* 0 if it is not known */
	bool is_root;        /* it begins a goroutine, a thread or a signal's handling */
	bool switches_stack; /* it writes the stack pointer in ways that its depths leave out */
	uint32_t runs[MX_GO_VALUES];
	uint32_t calls;
} MxGoFunction;

/** Instructions in a row that have one value. */
typedef struct {
	uint64_t start, end;
	int32_t value;
	MxCursor rest;
} MxGoRun;

typedef struct {
	const char *name;
	uint32_t start_line; /* 0 if it is not known */
	uint64_t site;       /* an instruction that has the line and the caller of this call */
} MxGoCall;

MxGoTable mx_go_table_find(const MxImage *image);

/** The function at @index, in order of address. False if it is damaged or not Go's. */
bool mx_go_function(const MxGoTable *table, uint32_t index, MxGoFunction *function);

/** The function that has an instruction at @address. */
bool mx_go_function_at(const MxGoTable *table, uint64_t address, MxGoFunction *function);

uint64_t mx_go_function_size(const MxGoTable *table, const MxGoFunction *function);

/** The empty run before the first of @which. */
MxGoRun mx_go_runs(const MxGoTable *table, const MxGoFunction *function, MxGoValue which);
bool mx_go_run_next(MxGoRun *run);

/** The value of @which at @address, or -1. */
int32_t mx_go_value(const MxGoTable *table, const MxGoFunction *function, MxGoValue which,
		    uint64_t address);

/** The path of the file that has @number in @function, or "". */
const char *mx_go_file(const MxGoTable *table, const MxGoFunction *function, int32_t number);

/** Finds the innermost call that is inlined at @address. */
bool mx_go_call_at(const MxGoTable *table, const MxGoFunction *function, uint64_t address,
		   MxGoCall *call);
