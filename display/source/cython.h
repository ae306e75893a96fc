/* Maps the lines of the C that Cython generates to its own source, by the comments in that C. */
#pragma once

#include "display/source/source.h"

typedef struct {
	uint32_t first;   /* the line of the C from which this holds */
	uint32_t line;    /* 0 in Cython's own support code */
	const char *file; /* as Cython names it: "package/module.pyx" */
} MxCythonSpan;

/** The MxCythonSpans of @generated, in order. Their names are put in @strings. */
GArray *mx_cython_spans(const MxSource *generated, GStringChunk *strings);

/** The one of @spans that gives a source for @line of the C, or NULL. */
const MxCythonSpan *mx_cython_span_at(const GArray *spans, uint32_t line);
