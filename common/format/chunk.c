#include "common/format/chunk.h"

#include <libdeflate.h>

static uint32_t header_crc(const MxChunkHeader *header)
{
	return libdeflate_crc32(0, header, offsetof(MxChunkHeader, header_crc));
}

void mx_chunk_sign(MxChunkHeader *header, const void *payload)
{
	memcpy(header->magic, MX_CHUNK_MAGIC, sizeof(header->magic));
	header->payload_crc = libdeflate_crc32(0, payload, header->packed_size);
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
	return header->payload_crc == libdeflate_crc32(0, payload, header->packed_size);
}
