#include "common/format/chunk-file.h"

#include <errno.h>
#include <unistd.h>

/* Few system calls, and what they bring is still in the cache when it is used. */
#define READ_AHEAD (128 << 10)

static void refill(MxChunkFile *file, uint64_t offset, size_t size)
{
	uint64_t wanted = MIN(offset + MAX(size, READ_AHEAD), file->end);

	if (wanted > offset + file->buffer->len)
		g_byte_array_set_size(file->buffer, wanted - offset);
	for (file->held_from = file->held_to = offset; file->held_to < MIN(wanted, file->end);) {
		ssize_t count = pread(file->fd, file->buffer->data + (file->held_to - offset),
				      wanted - file->held_to, (off_t)file->held_to);

		if (count > 0) {
			file->held_to += count;
		} else if (!count || errno != EINTR) {
			file->failure = count ? errno : 0;
			file->end = file->held_to;
		}
	}
}

void mx_chunk_file_hold_all(MxChunkFile *file)
{
	refill(file, 0, file->end);
	g_byte_array_set_size(file->buffer, file->held_to);
}

/* The bytes from @offset on: at least @size, if the file has that many. */
static MxCursor look_at(MxChunkFile *file, uint64_t offset, size_t size)
{
	if (offset < file->held_from || offset + size > file->held_to)
		refill(file, offset, size);
	return mx_cursor(file->buffer->data + (offset - file->held_from), file->held_to - offset);
}

/* Moves to where the next chunk may start. */
static void skip_damage(MxChunkFile *file)
{
	const size_t magic_size = strlen(MX_CHUNK_MAGIC);
	uint64_t at = file->next + 1;

	for (const uint8_t *found = NULL; !found && at + magic_size <= file->end;) {
		MxCursor bytes = look_at(file, at, magic_size);
		size_t size = MAX(mx_cursor_left(&bytes), magic_size);

		found = memmem(bytes.at, mx_cursor_left(&bytes), MX_CHUNK_MAGIC, magic_size);
		at += found ? (size_t)(found - bytes.at) : size - magic_size + 1;
	}
	if (at + magic_size > file->end)
		at = MAX(file->end, file->next);
	file->damaged_bytes += at - file->next;
	file->next = at;
}

bool mx_chunk_file_next(MxChunkFile *file, MxChunkHeader *header)
{
	while (file->next + sizeof(*header) <= file->end) {
		MxCursor bytes = look_at(file, file->next, sizeof(*header));

		if (!mx_chunk_read_header(&bytes, header)) {
			skip_damage(file);
			continue;
		}
		if (file->next + sizeof(*header) + header->packed_size > file->end)
			break;
		file->next += sizeof(*header) + header->packed_size;
		return true;
	}
	file->torn_bytes = MAX(file->end, file->next) - file->next;
	return false;
}

const void *mx_chunk_file_payload(MxChunkFile *file, const MxChunkHeader *header)
{
	if (header->packed_size > 2 * MX_MAX_CHUNK_BYTES)
		return NULL;

	MxCursor bytes = look_at(file, file->next - header->packed_size, header->packed_size);

	return mx_cursor_left(&bytes) >= header->packed_size ? bytes.at : NULL;
}
