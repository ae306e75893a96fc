/* Recognizes the x86-64 stubs through which an object calls functions bound at run time. */
#pragma once

#include "display/symbol/dynamic.h"

typedef struct {
	uint64_t address;
	uint64_t size;
	const char *target; /* belongs to the image; "" if @resolver chooses the target */
	uint64_t resolver;
} MxPltEntry;

/** The name of the function whose address the dynamic linker stores at @slot, or NULL. */
const char *mx_plt_slot_target(const MxDynamic *dynamic, uint64_t slot);

/** Fills @entry if @address is in a stub of @image, whose tables are @dynamic. */
bool mx_plt_find(const MxImage *image, const MxDynamic *dynamic, uint64_t address,
		 MxPltEntry *entry);
