#include "common/elf/minidebug.h"

#include <lzma.h>

#include "common/elf/section.h"

#define MAX_UNPACKED_BYTES (256 << 20)
/* Twice what the dictionary of xz -9 takes. */
#define MAX_DECODER_BYTES (128 << 20)
#define STEP_BYTES (256 << 10)

static GBytes *unpack(MxCursor packed)
{
	g_autoptr(GByteArray) bytes = g_byte_array_new();
	lzma_stream stream = { .next_in = packed.at, .avail_in = mx_cursor_left(&packed) };
	lzma_ret status = lzma_stream_decoder(&stream, MAX_DECODER_BYTES, 0);

	while (status == LZMA_OK && bytes->len < MAX_UNPACKED_BYTES) {
		g_byte_array_set_size(bytes, stream.total_out + STEP_BYTES);
		stream.next_out = bytes->data + stream.total_out;
		stream.avail_out = STEP_BYTES;
		status = lzma_code(&stream, LZMA_FINISH);
	}
	g_byte_array_set_size(bytes, stream.total_out);
	lzma_end(&stream);
	return status == LZMA_STREAM_END ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes))
					 : NULL;
}

MxImage *mx_mini_debug_file(const MxImage *image)
{
	MxSection section = mx_section_find(image, ".gnu_debugdata");
	GBytes *bytes = section.size ? unpack(section.stored) : NULL;

	return bytes ? mx_image_from_bytes(bytes) : NULL;
}
