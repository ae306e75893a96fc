#include "testsuite/fuzz/damage.h"

#include <zstd.h>

uint64_t mx_damage_number(const MxDamage *damage, uint64_t old, uint64_t peer)
{
	uint64_t value = damage->value, bit = UINT64_C(1) << value % 64;
	const uint64_t extremes[] = { 0,         UINT64_MAX, INT64_MAX,          INT64_MIN,
				      INT32_MAX, UINT32_MAX, (uint64_t)INT32_MIN };
	const uint64_t choices[] = {
		value,
		value % 16,
		old ^ bit,
		old + value % 33 - 16,
		bit - (value >> 6) % 2,
		-old,
		peer,
		extremes[value % G_N_ELEMENTS(extremes)],
	};

	return choices[damage->how % G_N_ELEMENTS(choices)];
}

char *mx_damage_text(const MxDamage *damage, const char *old, const char *peer)
{
	static const char *const hostile[] = { "",     "\xff", "\xe2\x82", "\n", "\033[2J",
					       "%n%s", "(",    "[L",       "/",  " 0x",
					       "\"",   "<",    "$",        "ж" };
	const char *piece = hostile[(damage->value >> 16) % G_N_ELEMENTS(hostile)];
	GString *text = g_string_new(old);
	gssize at = (gssize)(damage->value % (text->len + 1));

	switch (damage->how % 6) {
	case 0:
		g_string_truncate(text, at);
		break;
	case 1:
		g_string_erase(text, 0, at);
		break;
	case 2:
		g_string_insert(text, at, piece);
		break;
	case 3:
		for (size_t i = 0; i < UINT64_C(1) << damage->place % 11; i++)
			g_string_insert(text, at, piece);
		break;
	case 4:
		g_string_assign(text, piece);
		break;
	default:
		g_string_assign(text, peer);
	}
	return g_string_free(text, FALSE);
}

void mx_damage_bytes(const MxDamage *damage, uint8_t *bytes, size_t size)
{
	size_t width = (size_t)1 << damage->form % 4;
	uint64_t value = 0;

	if (size < width)
		return;
	bytes += damage->place % (size / width) * width;
	memcpy(&value, bytes, width);
	value = mx_damage_number(damage, value, size);
	memcpy(bytes, &value, width);
}

GBytes *mx_damage_sign(MxChunkHeader header, MxCursor payload)
{
	size_t room = ZSTD_compressBound(mx_cursor_left(&payload));
	char *chunk = g_malloc(sizeof(header) + room), *packed = chunk + sizeof(header);

	header.size = mx_cursor_left(&payload);
	header.packed_size = ZSTD_compress(packed, room, payload.at, header.size, 1);
	mx_chunk_sign(&header, packed);
	memcpy(chunk, &header, sizeof(header));
	return g_bytes_new_take(chunk, sizeof(header) + header.packed_size);
}
