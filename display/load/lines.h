/* Reads text files that people write, whatever their line ends and with or without a BOM. */
#pragma once

#include <stdio.h>

#include "common/base/error.h"

#define MX_MAX_LINE_BYTES (1 << 20)

/** Start with @file and @name, which it does not own. */
typedef struct {
	FILE *file;
	const char *name;
	unsigned number; /* of the last line read */
	bool ended;
	bool after_return;
} MxLines;

/** Appends the next line to @line, which may grow to MX_MAX_LINE_BYTES. */
bool mx_lines_read(MxLines *lines, GString *line, GError **error);
