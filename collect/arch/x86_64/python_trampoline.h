/* The stub that CPython's -X perf copies for each function, where it keeps no frame pointer. */
#pragma once

#include <stdint.h>

/* sub $8,%rsp; call *%rcx; add $8,%rsp; ret */
static const uint8_t mx_python_trampoline[] = { 0x48, 0x83, 0xec, 0x08, 0xff, 0xd1,
						0x48, 0x83, 0xc4, 0x08, 0xc3 };

/** Its instructions, from the one that its call returns to. */
static const struct {
	uint8_t offset;
	uint8_t pushed; /* bytes below the return address */
} mx_python_trampoline_places[] = { { 6, 8 }, { 0, 0 }, { 4, 8 }, { 10, 0 } };
