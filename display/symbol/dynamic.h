/* The dynamic linker's tables, reached through program headers, which even a copy of memory has. */
#pragma once

#include "common/elf/image.h"

/** Any table may be NULL. All belong to the image. */
typedef struct {
	Elf_Data *symbols;
	Elf_Data *strings;
	Elf_Data *plt_relocations;
	Elf_Data *relocations;
} MxDynamic;

MxDynamic mx_dynamic_read(const MxImage *image);

/** The string at @offset in @strings, which may be NULL or damaged; "" if there is none. */
const char *mx_string_at(const Elf_Data *strings, uint64_t offset);
