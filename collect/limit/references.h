/* Finds which of a process's definitions from before a cut point are still needed after it. */
#pragma once

#include "collect/limit/cut_point.h"
#include "collect/limit/rewriter.h"

typedef struct MxReferences MxReferences;

/** @process, as it was at @time, must outlive it. Free with mx_references_free(). */
MxReferences *mx_references_new(const MxCutProcess *process, int64_t time);
void mx_references_free(MxReferences *references);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxReferences, mx_references_free)

/** Takes a sample that stays. */
void mx_references_add_sample(MxReferences *references, const MxSampleRecord *sample);

/** After the last of those, drops the other definitions from the process's @directory. */
void mx_references_trim(MxReferences *references, MxRewriter *rewriter, const char *directory);
