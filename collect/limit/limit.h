/*
 * Keeps an experiment below a size, by dropping its oldest epochs before a write that would pass
 * it. Sizes are counted in whole blocks, with the directories and the drafts of trimmed files.
 */
#pragma once

#include "collect/recorder/process.h"

#define MX_MIN_SIZE_LIMIT (1 << 20)

typedef struct MxLimit MxLimit;

/** Watches what the writer of @recording writes to @directory, and sets its allowance. */
MxLimit *mx_limit_new(MxRecording *recording, const char *directory, int64_t size, bool archives);

/** Whether enough has been written for a new epoch. */
bool mx_limit_wants_epoch(const MxLimit *limit);

/** All must have been flushed. */
void mx_limit_begin_epoch(MxLimit *limit);

/** Frees @limit once the writer has finished. If it has dropped anything, says so in @warnings. */
void mx_limit_finish(MxLimit *limit, GPtrArray *warnings);
