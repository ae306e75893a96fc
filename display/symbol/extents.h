/* Finds where the code of physical functions is. */
#pragma once

#include "display/symbol/functions.h"

/** As mx_module_functions(). */
void mx_extents_list_functions(const MxImage *image, MxFunctions *functions, GPtrArray *symbols);

/** As mx_module_extents(), for the @functions of @image. */
void mx_extents_find(const MxImage *image, MxFunctions *functions, const MxSymbol *symbol,
		     GArray *extents);
