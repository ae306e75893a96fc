/*
 * Keeps an experiment below a size, by dropping its oldest epochs before a write that would pass
 * it. Sizes are counted in whole blocks, with the directories and the drafts of trimmed files.
 */
#pragma once

#include "collect/limit/cut_point.h"
#include "collect/output/archive_quota.h"
#include "common/format/stream.h"

#define MX_MIN_SIZE_LIMIT (1 << 20)

typedef struct MxLimit MxLimit;

/** Watches what @writer writes to @directory. End with mx_limit_finish(). */
MxLimit *mx_limit_new(MxWriter *writer, const char *directory, int64_t size, bool archives);

MxAllowance *mx_limit_allowance(MxLimit *limit);

/** Whether enough has been written for a new epoch. */
bool mx_limit_wants_epoch(const MxLimit *limit);

/** Takes over @epoch. */
void mx_limit_begin_epoch(MxLimit *limit, MxEpoch *epoch);

/** Frees @limit once the writer has finished. If it has dropped anything, says so in @warnings. */
void mx_limit_finish(MxLimit *limit, GPtrArray *warnings);
