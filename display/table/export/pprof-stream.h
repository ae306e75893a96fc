/*
 * Writes a gzipped pprof profile piece by piece. Protocol buffers that follow each other are read
 * as one, so each string, function and location is written when it is first used.
 */
#pragma once

#include <stdio.h>

#include "display/query/place.h"
#include "display/table/export/pprof.pb-c.h"

typedef struct MxPprofStream MxPprofStream;

MxPprofStream *mx_pprof_stream_new(MxAnalysis *analysis, FILE *file);

void mx_pprof_put(MxPprofStream *stream, const Mx__Pprof__Profile *piece);

/** The index of @text, made printable. */
int64_t mx_pprof_string(MxPprofStream *stream, const char *text);

/** The id of the mapping for @object. pprof takes the first one for the program. */
uint64_t mx_pprof_mapping(MxPprofStream *stream, uint32_t object);

/** The id of the location for @place. */
uint64_t mx_pprof_location(MxPprofStream *stream, uint32_t place);

/** Ends the file if it @is_whole. Without that end, no program takes it for a profile. */
void mx_pprof_stream_close(MxPprofStream *stream, bool is_whole);
