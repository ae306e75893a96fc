#include "common/format/chunk.h"

#include <zlib.h>

/* zlib takes up to about this many bytes one at a time, and most chunks are no longer. */
#define SHORT_BYTES 512

/* What a byte adds to a CRC if N more follow it. */
typedef uint32_t Tables[8][256];

static void *make_tables(G_GNUC_UNUSED void *context)
{
	static Tables tables;

	memcpy(tables[0], get_crc_table(), sizeof(tables[0]));
	for (int more = 1; more < 8; more++)
		for (int byte = 0; byte < 256; byte++)
			tables[more][byte] = tables[more - 1][byte] >> 8 ^
					     tables[0][tables[more - 1][byte] & 0xff];
	return tables;
}

static uint32_t crc_of(const uint8_t *bytes, size_t size)
{
	static GOnce once = G_ONCE_INIT;
	const uint32_t(*tables)[256] = g_once(&once, make_tables, NULL);
	uint32_t crc = UINT32_MAX;

	if (size > SHORT_BYTES)
		return crc32(0, bytes, size);
	for (uint64_t word; size >= sizeof(word); size -= sizeof(word), bytes += sizeof(word)) {
		memcpy(&word, bytes, sizeof(word));
		word ^= crc;
		crc = 0;
#pragma GCC unroll 8
		for (int more = 0; more < 8; more++)
			crc ^= tables[more][word >> 8 * (7 - more) & 0xff];
	}
	for (; size; size--)
		crc = crc >> 8 ^ tables[0][(crc ^ *bytes++) & 0xff];
	return ~crc;
}

static uint32_t header_crc(const MxChunkHeader *header)
{
	return crc_of((const uint8_t *)header, offsetof(MxChunkHeader, header_crc));
}

void mx_chunk_sign(MxChunkHeader *header, const void *payload)
{
	memcpy(header->magic, MX_CHUNK_MAGIC, sizeof(header->magic));
	header->payload_crc = crc_of(payload, header->packed_size);
	header->header_crc = header_crc(header);
}

bool mx_chunk_read_header(MxCursor *cursor, MxChunkHeader *header)
{
	MxCursor after = *cursor;

	if (!mx_cursor_copy(&after, header, sizeof(*header)) ||
	    memcmp(header->magic, MX_CHUNK_MAGIC, sizeof(header->magic)) != 0 ||
	    header->header_crc != header_crc(header))
		return false;
	*cursor = after;
	return true;
}

bool mx_chunk_payload_is_intact(const MxChunkHeader *header, const void *payload)
{
	return header->payload_crc == crc_of(payload, header->packed_size);
}
