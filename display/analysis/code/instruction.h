/* Reads x86-64 instructions. A byte that starts none counts as an instruction of its own. */
#pragma once

#include <glib.h>

#include "common/base/cursor.h"

typedef enum {
	MX_TARGET_NONE,
	MX_TARGET_DIRECT, /* it calls or jumps to @target, which its text leaves out */
	MX_TARGET_SLOT,   /* it calls or jumps to the address that is stored at @target */
} MxTargetKind;

typedef struct {
	char text[160]; /* in AT&T's syntax */
	MxTargetKind target_kind;
	uint64_t target;
} MxDisassembled;

/** Appends to @starts (uint64_t) where each instruction of @code starts, counting from @origin. */
void mx_instructions_divide(MxCursor code, uint64_t origin, GArray *starts);

/** Reads the instruction at @address and moves @code, which is not empty, past it. */
MxDisassembled mx_instruction_read(MxCursor *code, uint64_t address);

/** Whether @code begins with HotSpot's call through an inline cache, which is a virtual call. */
bool mx_instructions_call_by_cache(MxCursor code);
