/* The input changes the payloads in a platform recording, and chooses reports on it. */
#include <zstd.h>

#include "common/format/layout.h"
#include "testsuite/fuzz/damage.h"
#include "testsuite/fuzz/session.h"

static const char *const files[] = {
	MX_PATH_PLATFORM "/" MX_PATH_SERIES,
	MX_PATH_PLATFORM "/" MX_PATH_SERIES_NAMES,
};

static void *start(const char *material)
{
	MxCodeChoice *subject = g_new(MxCodeChoice, 1);

	mx_code_choice_init(subject, material);
	return subject;
}

static GBytes *change_first_chunk(GBytes *sound, MxCursor input)
{
	MxCursor file = mx_cursor(g_bytes_get_data(sound, NULL), g_bytes_get_size(sound));
	MxChunkHeader header;
	MxDamage damage;

	g_assert_true(mx_chunk_read_header(&file, &header));

	g_autofree uint8_t *payload = g_malloc(header.size);

	ZSTD_decompress(payload, header.size, file.at, header.packed_size);
	while (mx_damage_next(&input, &damage))
		mx_damage_bytes(&damage, payload, header.size);
	return mx_damage_sign(header, mx_cursor(payload, header.size));
}

static void run(void *subject, MxCursor input)
{
	MxCursor choices;

	if (!mx_cursor_take(&input, MX_SESSION_CHOICES, &choices))
		return;

	const char *file = files[mx_fuzz_byte(&choices) % G_N_ELEMENTS(files)];
	g_autoptr(GBytes) sound = mx_code_choice_read(subject, file);
	g_autoptr(GBytes) damaged = change_first_chunk(sound, input);

	mx_code_choice_write(subject, file, damaged);
	mx_code_choice_report(subject, choices);
	mx_code_choice_write(subject, file, sound);
}

const MxFuzzTarget mx_fuzz_platform = { "platform", start, run };
