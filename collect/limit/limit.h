/*
 * Keeps an experiment below a size, by dropping its oldest data before a write that would pass
 * it. Sizes are counted in whole blocks, with the directories and the drafts of trimmed files.
 */
#pragma once

#include "collect/limit/cut_point.h"
#include "collect/output/archive_quota.h"
#include "common/format/stream.h"

#define MX_MIN_SIZE_LIMIT (1 << 20)

typedef struct MxSizeLimit MxSizeLimit;

/** Watches what @writer writes to @directory. End with mx_size_limit_finish(). */
MxSizeLimit *mx_size_limit_new(MxWriter *writer, const char *directory, int64_t size,
			       bool archives);

MxArchiveQuota *mx_size_limit_quota(MxSizeLimit *limit);

/** Whether enough has been written, or will be for all @processes so far, for a new cut point. */
bool mx_size_limit_wants_cut_point(const MxSizeLimit *limit, unsigned processes);

/** Takes over @cut_point. */
void mx_size_limit_add_cut_point(MxSizeLimit *limit, MxCutPoint *cut_point, unsigned processes);

/** Frees @limit once the writer has finished. If it has dropped anything, says so in @warnings. */
void mx_size_limit_finish(MxSizeLimit *limit, GPtrArray *warnings);
