/* Names where the calls and jumps of one body go. */
#pragma once

#include "display/analysis/code/body.h"
#include "display/analysis/code/instruction.h"

typedef struct MxTargets MxTargets;

MxTargets *mx_targets_new(MxAnalysis *analysis, const MxCodeBody *body);

/** The address that listings show. In generated code, it counts from the code's start. */
uint64_t mx_body_address(const MxCodeBody *body, uint64_t offset);

/** The text of @instruction with its target, as in "call   1030 <malloc@plt>". g_free() it. */
char *mx_targets_spell(MxTargets *targets, const MxDisassembled *instruction);

void mx_targets_free(MxTargets *targets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxTargets, mx_targets_free)
