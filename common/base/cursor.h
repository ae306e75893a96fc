/* A bounds-checked position in bytes from a file or another process. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
	const uint8_t *at;
	const uint8_t *end;
} MxCursor;

static inline MxCursor mx_cursor(const void *bytes, size_t size)
{
	return (MxCursor){ bytes, (const uint8_t *)bytes + size };
}

static inline size_t mx_cursor_left(const MxCursor *cursor)
{
	return cursor->end - cursor->at;
}

/** Moves past the next @size bytes and makes @part cover them. */
static inline bool mx_cursor_take(MxCursor *cursor, uint64_t size, MxCursor *part)
{
	if (size > mx_cursor_left(cursor))
		return false;
	*part = mx_cursor(cursor->at, size);
	cursor->at += size;
	return true;
}

static inline bool mx_cursor_copy(MxCursor *cursor, void *out, size_t size)
{
	MxCursor part;

	if (!mx_cursor_take(cursor, size, &part))
		return false;
	memcpy(out, part.at, size);
	return true;
}

/** Reads an unsigned LEB128 number. */
static inline bool mx_cursor_varint(MxCursor *cursor, uint64_t *value)
{
	uint64_t sum = 0;

	for (unsigned shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
		uint8_t byte = *cursor->at++;

		sum |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80) {
			*value = sum;
			return true;
		}
	}
	return false;
}

/** Reads a NUL-terminated string, which stays in the cursor's bytes. */
static inline bool mx_cursor_string(MxCursor *cursor, const char **text)
{
	const uint8_t *nul = memchr(cursor->at, 0, mx_cursor_left(cursor));

	if (!nul)
		return false;
	*text = (const char *)cursor->at;
	cursor->at = nul + 1;
	return true;
}
