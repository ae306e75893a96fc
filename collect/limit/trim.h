/* Drops from an experiment what came before an epoch. */
#pragma once

#include "collect/limit/cut_point.h"

/**
 * Nothing else may write to @directory meanwhile. A kill at any point leaves an experiment that is
 * true from the epoch on. Adds to the counts of @dropped, and sets its time.
 */
bool mx_trim(const char *directory, const MxEpoch *epoch, MxDroppedRecord *dropped, GError **error);
