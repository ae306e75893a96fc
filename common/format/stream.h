/* Gathers the records of one stream, column by column, until they are flushed as a chunk. */
#pragma once

#include "common/format/records.h"
#include "common/format/writer.h"

typedef struct MxStream MxStream;

/** A stream at @name in @directory of the experiment. Its file appears with the first chunk. */
MxStream *mx_stream_new(MxWriter *writer, const char *directory, const char *name);

/** Adds a copy of @record, the struct of @kind. A NULL string is stored as "". */
void mx_stream_append(MxStream *stream, MxRecordKind kind, const void *record);

/** Hands the records gathered, if any, to the writer. */
void mx_stream_flush(MxStream *stream);

/** Flushes and frees @stream. */
void mx_stream_close(MxStream *stream);
