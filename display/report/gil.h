/* The column of `threads` for the CPU time in which each held Python's global interpreter lock. */
#pragma once

#include "display/group/level.h"
#include "display/report/listing.h"

/** Whether some process ran Python, with CPU time. */
bool mx_gil_applies(const MxProfile *profile);

/** The times for each side: of the total, then of each group of @level. Free with g_free(). */
int64_t *mx_gil_query(MxLevel *level, GError **error);

/** Shares are of the time that the lock was held. */
void mx_gil_add_columns(MxListing *listing, const int64_t *times);

/** @group is NULL for the total. */
void mx_gil_add_cells(MxListing *listing, const int64_t *times, const MxGroup *group);
