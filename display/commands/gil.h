/* The column of `threads` for the CPU time in which each held Python's global interpreter lock. */
#pragma once

#include "display/table/extra.h"

/** Whether some process ran Python, with CPU time. */
bool mx_gil_applies(const MxProfile *profile);

/** Adds it to @extras (MxExtra). Shares are of the time that the lock was held. */
bool mx_gil_query(MxLevel *level, GArray *extras, GError **error);
