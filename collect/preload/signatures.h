/* What the functions of allocators do to the heap, by their names. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
	MX_FAMILY_STANDARD,
	MX_FAMILY_GLIBC,
	MX_FAMILY_JEMALLOC,
	MX_FAMILY_TCMALLOC,
	MX_FAMILY_MIMALLOC,
	MX_FAMILY_TBB,
	MX_FAMILY_OPERATORS,
	MX_FAMILIES,
} MxFamily;

/** Arguments count from 1, and 0 is none. */
typedef struct {
	const char *name; /* without its family's prefix */
	uint8_t old;      /* the block that it frees or resizes */
	uint8_t size, count;
	uint8_t result;    /* points to where the new block goes; the call then returns 0 */
	bool makes_string; /* whose length tells the size */
	bool is_control;   /* its first argument names what it does */
	bool is_opaque;    /* it frees blocks that its arguments don't tell */
	bool is_basic;     /* a family that lacks its plain malloc or free is only a namesake */
} MxSignature;

/** That of the function with the symbol @name, or NULL. */
const MxSignature *mx_signature_find(const char *name, MxFamily *family);
