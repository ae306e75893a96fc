/* Numbers distinct pairs of words 1, 2, 3... in the order that they are first seen. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct MxInterner MxInterner;

MxInterner *mx_interner_new(void);
void mx_interner_free(MxInterner *interner);

uint32_t mx_intern(MxInterner *interner, uint64_t first, uint64_t second, bool *is_new);
