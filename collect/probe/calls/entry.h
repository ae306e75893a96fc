/* Which first instructions of a function can bear a uprobe, on x86-64. */
#pragma once

#include "common/base/cursor.h"

/** The kernel passes over the others without a word, and some kernels run vector ones wrongly. */
bool mx_entry_can_be_probed(MxCursor code);
