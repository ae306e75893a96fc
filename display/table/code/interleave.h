/* Puts the instructions of one function into a listing, each after its source line. */
#pragma once

#include "display/table/code/annotated.h"

/** Start it with mx_interleave_start(). It owns nothing. */
typedef struct {
	MxAnalysis *analysis;
	MxAnnotated *table;
	MxPlace reached; /* the function's file, and the furthest line of it that was shown */
	uint32_t outermost, innermost; /* the places of the last instruction that had any */
	uint32_t origin;               /* the last place in Cython's source that was shown, or 0 */
	int line_width;
} MxInterleaver;

/** Adds the rows that introduce @start's function as @title. Its source is shown from @start. */
MxInterleaver mx_interleave_start(MxAnalysis *analysis, MxAnnotated *table, MxPlace start,
				  const char *title);

/** Adds @row for the instruction at @address, whose @places (uint32_t) are outermost first. */
void mx_interleave_add(MxInterleaver *self, MxCodeRow row, uint64_t address, const GArray *places);
