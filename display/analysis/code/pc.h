/*
 * The instructions at which recorded frames were. Like a place, one is known by its index and is
 * added when it is first asked for, and 0 is the total.
 */
#pragma once

#include "display/analysis/code/body.h"
#include "display/query/place.h"

typedef enum {
	MX_PC_NONE,     /* nothing is known but the function */
	MX_PC_MACHINE,  /* @offset is that of an instruction of @body */
	MX_PC_BYTECODE, /* @offset is in an interpreted function's bytecode */
	MX_PC_KERNEL,   /* @offset is in the function */
} MxPcKind;

typedef struct {
	MxPcKind kind;
	uint32_t function; /* whose code holds it */
	const MxCodeBody *body;
	uint64_t offset;
	uint32_t place; /* of a bytecode */
	uint32_t scope; /* of generated code: what one frame there was running, or 0 */
} MxPc;

typedef struct MxPcs MxPcs;

/** They belong to @analysis. */
MxPcs *mx_pcs(MxAnalysis *analysis);

uint32_t mx_pcs_count(const MxPcs *pcs);

const MxPc *mx_pc(const MxPcs *pcs, uint32_t pc);

/** The instruction at @offset of @body, or 0 if no view has shown it. */
uint32_t mx_pcs_find(const MxPcs *pcs, const MxCodeBody *body, uint64_t offset);

/** The stacks of the current view mode with these as items, for mx_query_view(). */
MxView *mx_pcs_view(MxPcs *pcs);

/** How far @pc is into its function, or into the piece of it that holds it. */
uint64_t mx_pc_displacement(const MxPc *pc);

/** Sets @found to the places (uint32_t) of @pc, outermost first. There is at least one. */
void mx_pc_places(MxAnalysis *analysis, const MxPc *pc, GArray *found);

/** Appends to @text what is inlined at the first of @places, as in " <-- get list.h:3". */
void mx_append_inlining(GString *text, MxAnalysis *analysis, const GArray *places);

/** Such as `spin + 0x0000001C, line 12 in "split.c"`. Free with g_free(). */
char *mx_pc_name(MxAnalysis *analysis, const MxPc *pc);
