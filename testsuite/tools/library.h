/* Makes an ELF file that holds only names. */
#pragma once

#include <glib.h>

/* Function N starts at the offset and address `START + N * SIZE`. */
#define LIBRARY_CODE_START 0x1000
#define LIBRARY_FUNCTION_SIZE 16

GBytes *library_new(const GPtrArray *names);
