/* Reads streams, even damaged ones and ones still being written. One reader serves one thread. */
#pragma once

#include <glib.h>

#include "common/format/chunk-file.h"
#include "common/format/schema.h"

#define MX_MAX_STREAM_RECORDS (1 << 28)

typedef struct MxReader MxReader;

/**
 * Receives @count structs of @kind, which last, with their strings, until it returns. Their values
 * are unchecked. Returning false, with @error set, ends the reading.
 */
typedef bool (*MxRecordsFunc)(MxRecordKind kind, const void *records, size_t count, void *context,
			      GError **error);

/** What was found in a stream. */
typedef struct {
	uint64_t records;        /* in the chunks that were not passed over */
	uint64_t damaged_bytes;  /* passed over: a failed checksum, or nonsense */
	uint64_t repeated_bytes; /* passed over: chunks that the stream has had before */
	uint64_t torn_bytes;     /* an unfinished last chunk: a cut file, or a write under way */
	int64_t last_time;       /* the latest in any chunk, or 0 */
} MxStreamHealth;

static inline bool mx_stream_is_whole(const MxStreamHealth *health)
{
	return !health->damaged_bytes && !health->repeated_bytes && !health->torn_bytes;
}

/** @schema must outlive the reader. */
MxReader *mx_reader_new(const MxSchema *schema);

/**
 * Gives every known record in the intact chunks of the file at @path to @receive, and fills
 * @health. A file that does not exist is an empty stream. Fails if the file can't be read, or
 * has too many records.
 */
bool mx_reader_read(MxReader *reader, const char *path, MxRecordsFunc receive, void *context,
		    MxStreamHealth *health, GError **error);

/** Is told of a chunk that starts at @offset. */
typedef void (*MxChunkFunc)(const MxChunkHeader *header, uint64_t offset, void *context);

/**
 * The same, but reads only the chunks' headers. Unless the file is huge, it fills @copy with it, if
 * that is not NULL.
 */
bool mx_reader_list(MxReader *reader, const char *path, GByteArray *copy, MxChunkFunc note,
		    void *context, MxStreamHealth *health, GError **error);

/** Gives @receive the records of the latest chunk of @file. Returns whether that was intact. */
bool mx_reader_decode(MxReader *reader, MxChunkFile *file, const MxChunkHeader *header,
		      MxRecordsFunc receive, void *context);

/** The latest time in the stream at @path, or 0 if it has none or can't be read. */
int64_t mx_reader_last_time(MxReader *reader, const char *path);

void mx_reader_free(MxReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxReader, mx_reader_free)
