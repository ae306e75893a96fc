/* The contents of a section, which may be compressed in any of the ways that linkers have. */
#pragma once

#include "common/elf/image.h"

/** It lasts as long as its image. */
typedef struct {
	MxCursor stored;
	uint32_t compression; /* 0 if there is none */
	uint64_t size;        /* when inflated; 0 if there is no such section */
} MxSection;

/** The last section called @name: gcc puts a unit's types in sections of the same name before it.
 */
MxSection mx_section_find(const MxImage *image, const char *name);

/** Its contents, which must not outlive the image. NULL if it is missing or damaged. */
GBytes *mx_section_read(MxSection section);

/** Fills @target, which has room for it. Leaves zeros if the compressed @section is damaged. */
bool mx_section_inflate(MxSection section, void *target);
