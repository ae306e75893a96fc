/* What can be told of a filter without any sample. */
#pragma once

#include "display/filter/expression.h"
#include "display/query/condition.h"

/** The times outside which the filter is false, as far as its form tells. */
MxReach mx_syntax_reach(const MxSyntax *syntax);
