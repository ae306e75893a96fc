/* The unit of a stream: a checksummed header and one zstd frame. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/base/cursor.h"

#define MX_CHUNK_MAGIC "\x89MXC"
/** Readers refuse a larger chunk; writers close theirs at a sixteenth of it. */
#define MX_MAX_CHUNK_BYTES (16 << 20)

typedef struct __attribute__((packed)) {
	char magic[4];
	uint32_t packed_size;
	uint32_t size;
	uint32_t records;
	int64_t first_time; /* above @last_time if no record has a time */
	int64_t last_time;
	uint32_t payload_crc;
	uint32_t header_crc;
} MxChunkHeader;

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

/** Fills in the magic and the checksums of a @header whose other members describe @payload. */
void mx_chunk_sign(MxChunkHeader *header, const void *payload);

/** Reads a header if an undamaged one is at @cursor, and only then moves. */
bool mx_chunk_read_header(MxCursor *cursor, MxChunkHeader *header);

bool mx_chunk_payload_is_intact(const MxChunkHeader *header, const void *payload);
