/* Names the global variables of one process image. */
#pragma once

#include "collect/walk/target/space.h"

typedef struct MxVariables MxVariables;

MxVariables *mx_variables_new(void);
void mx_variables_free(MxVariables *variables);

/**
 * The symbol of the variable that holds @address, as it is linked: "queue_lock", or "table+40" for
 * a part. NULL if there is none. @space must be the same in each call. Free with g_free().
 */
char *mx_variables_name(MxVariables *variables, MxSpace *space, uint64_t address);
