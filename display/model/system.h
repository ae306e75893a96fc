/* Tells the code that came with the system or a runtime from the user's own. */
#pragma once

#include "display/model/profile.h"

/** For each load object, whether all of it is system code. Free with g_free(). */
bool *mx_system_objects(const MxCatalog *catalog);

/** Whether @function, which runs in @frame, is system code even if its load object is not. */
bool mx_is_system_function(const MxProfile *profile, const MxFrame *frame, uint32_t function);
