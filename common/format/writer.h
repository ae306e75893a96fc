/*
 * Compresses and writes an experiment's files on a thread of its own, in the order asked, so that
 * a slow disk never holds up the recorder. It keeps no file open. After the first failure it
 * writes nothing more, which leaves a consistent experiment.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "common/format/chunk.h"

typedef struct MxWriter MxWriter;

/** Writes below the existing @directory. End with mx_writer_finish(). */
MxWriter *mx_writer_new(const char *directory, GError **error);

/** The same for one that does each thing at once, on the caller's thread. */
MxWriter *mx_writer_new_blocking(const char *directory, GError **error);

/** Asked on the writer's thread before it appends @size bytes to @path. A refusal is a failure. */
typedef bool (*MxWriterGate)(const char *path, size_t size, void *context, GError **error);

/** Must come before the first write. */
void mx_writer_set_gate(MxWriter *writer, MxWriterGate gate, void *context);

/** Calls @function on the writer's thread, after what was asked for before, even if that failed. */
void mx_writer_call(MxWriter *writer, GDestroyNotify function, void *argument);

/** Appends @bytes, which it takes, to the file at the relative @path, making its directories. */
void mx_writer_append(MxWriter *writer, const char *path, GBytes *bytes);

/**
 * Appends a chunk and takes its @parts, which are GByteArrays. @header gives the times and the
 * record count.
 */
void mx_writer_append_chunk(MxWriter *writer, const char *path, const MxChunkHeader *header,
			    GPtrArray *parts);

/** In bytes before compression, roughly. */
typedef struct {
	int64_t asked, done;
} MxWriterProgress;

/** For the thread that asks for the writes. */
MxWriterProgress mx_writer_progress(const MxWriter *writer);

/** Why writing has stopped, or NULL. */
const GError *mx_writer_failure(MxWriter *writer);

/** Waits until all is written, and frees @writer. */
bool mx_writer_finish(MxWriter *writer, GError **error);
