/* Drops from an experiment what came before a cut point. */
#pragma once

#include "collect/limit/cut_point.h"

/**
 * Nothing else may write to @directory meanwhile. A kill at any point leaves an experiment that is
 * true from the cut point on. Adds to the counts of @dropped, and sets its time.
 */
bool mx_trim(const char *directory, const MxCutPoint *cut_point, MxDroppedRecord *dropped,
	     GError **error);
