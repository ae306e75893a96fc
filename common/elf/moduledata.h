/* Finds a Go program's moduledata, which says where its tables are, whatever has linked it. */
#pragma once

#include "common/elf/image.h"

#define MX_GO_1_18 0xfffffff0
#define MX_GO_1_20 0xfffffff1

/** The runtime's pcHeader. */
typedef struct {
	uint32_t magic;
	uint8_t padding[2], instruction_bytes, pointer_bytes;
	uint64_t function_count, file_count, unused;
	uint64_t names, units, files, runs, functions; /* offsets from its start */
} MxGoHeader;

typedef struct {
	MxGoHeader header;
	MxCursor table; /* from the header on */
	uint64_t text;
	uint64_t function_data; /* go:func.* */
} MxGoModule;

bool mx_go_module_find(const MxImage *image, MxGoModule *module);
