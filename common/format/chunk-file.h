/* Finds the chunks of a stream, and holds only a small part of its file in memory. */
#pragma once

#include "common/format/chunk.h"

/** Start with the first three members, of which it owns none. */
typedef struct {
	int fd;
	uint64_t end;       /* the size of the file */
	GByteArray *buffer; /* scratch space */

	uint64_t next;          /* where the next chunk should start */
	uint64_t damaged_bytes; /* between chunks */
	uint64_t torn_bytes;    /* after the last whole one */
	int failure;            /* the errno of a failed read, which ends the file there */

	uint64_t held_from, held_to; /* the part that is in @buffer */
} MxChunkFile;

/** Reads all of the file into its buffer, which is as long as that afterwards. */
void mx_chunk_file_hold_all(MxChunkFile *file);

/** Reads the next undamaged @header whose chunk is all there. False at the end. */
bool mx_chunk_file_next(MxChunkFile *file, MxChunkHeader *header);

/** The stored payload of the latest @header, which lasts until the next call; or NULL. */
const void *mx_chunk_file_payload(MxChunkFile *file, const MxChunkHeader *header);
