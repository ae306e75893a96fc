#include "display/web/column.h"

#include <libdeflate.h>

json_t *mx_column_pack(const GString *column, bool thorough)
{
	struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(thorough ? 7 : 1);
	size_t room = libdeflate_zlib_compress_bound(compressor, column->len);
	g_autofree guchar *packed = g_malloc(room);
	size_t size = libdeflate_zlib_compress(compressor, column->str, column->len, packed, room);
	g_autofree char *text = g_base64_encode(packed, size);

	libdeflate_free_compressor(compressor);
	return json_string_nocheck(text);
}
