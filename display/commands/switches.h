/* The columns of `threads` for how often each left its CPU. */
#pragma once

#include "display/table/extra.h"

/** Adds to @extras (MxExtra) those for the groups of @level, whose items must be final. */
bool mx_switches_query(MxLevel *level, GArray *extras, GError **error);
