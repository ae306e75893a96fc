/* The files of a platform recording: whole, still being written, and damaged. */
#include <unistd.h>
#include <zstd.h>

#include "common/base/file.h"
#include "common/format/chunk.h"
#include "common/format/platform_writer.h"
#include "testsuite/unit/common/platform-rows.h"

#define ROWS 600

typedef struct {
	char *directory;
	MxPlatformWriter *writer;
	GString *expected; /* the rows of sched.switches */
} Fixture;

/* Row N, from 0, lasts from 10 N to 10 N + 10. */
static void set_up(Fixture *self, G_GNUC_UNUSED const void *data)
{
	json_auto_t *configuration = json_pack("{si}", "threads", 3);
	uint64_t total = 0;

	self->directory = g_dir_make_tmp("mx-platform-XXXXXX", NULL);
	self->writer = mx_platform_writer_new(self->directory, configuration, NULL);
	self->expected = g_string_new(NULL);
	for (int64_t i = 0; i <= ROWS; i++) {
		unsigned series = mx_platform_writer_series(self->writer, MX_QUANTITY_SWITCHES, "");
		/* One chunk is constant, one is noise, and one climbs slowly. */
		uint64_t step = i <= 256 ? 7 : i <= 512 ? g_test_rand_int_range(0, 9) : 1000000 + i;

		mx_platform_writer_set(self->writer, series, total += step);
		g_assert_true(mx_platform_writer_commit(self->writer, 10 * i, NULL));
		if (i)
			g_string_append_printf(self->expected, "%s%lu", i > 1 ? " " : "", step);
	}
}

static void finish(Fixture *self)
{
	if (self->writer)
		g_assert_true(mx_platform_writer_finish(g_steal_pointer(&self->writer), NULL));
}

static void tear_down(Fixture *self, G_GNUC_UNUSED const void *data)
{
	finish(self);
	mx_remove_tree(self->directory);
	g_free(self->directory);
	g_string_free(self->expected, TRUE);
}

static GByteArray *load(const Fixture *self, const char *name)
{
	g_autofree char *path = g_build_filename(self->directory, "platform", name, NULL);

	return g_bytes_unref_to_array(mx_map_regular(path, NULL));
}

static void store(const Fixture *self, const char *name, const GByteArray *bytes)
{
	g_autofree char *path = g_build_filename(self->directory, "platform", name, NULL);

	unlink(path);
	g_assert_true(
		g_file_set_contents_full(path, (char *)bytes->data, bytes->len, 0, 0666, NULL));
}

static void expect_all(const Fixture *self)
{
	g_autoptr(MxPlatform) platform = mx_platform_open(self->directory, NULL);

	EXPECT_ROWS(platform, SWITCHES, "", self->expected->str);
	g_assert_cmpint(platform->rows, ==, ROWS);
	g_assert_cmpint(platform->last_time, ==, INT64_C(10) * ROWS);
	g_assert_cmpint(platform->damaged_bytes, ==, 0);
	g_assert_cmpint(json_integer_value(json_object_get(platform->configuration, "threads")), ==,
			3);
}

static void test_tail(Fixture *self, G_GNUC_UNUSED const void *data)
{
	g_autoptr(GByteArray) tail = load(self, "tail");

	expect_all(self);
	finish(self);
	expect_all(self);
	/* The recorder was killed between writing a chunk and removing its tail. */
	store(self, "tail", tail);
	expect_all(self);
}

static void test_torn_tail(Fixture *self, G_GNUC_UNUSED const void *data)
{
	g_autoptr(GByteArray) tail = load(self, "tail");

	store(self, "tail", g_byte_array_set_size(tail, tail->len - 1));

	g_autoptr(MxPlatform) platform = mx_platform_open(self->directory, NULL);

	g_assert_cmpint(platform->rows, ==, ROWS - 1);
	g_assert_cmpint(platform->damaged_bytes, ==, 0);
}

static bool count_rows(const MxPlatformBlock *block, void *count)
{
	double values[MX_MAX_PLATFORM_ROWS];

	for (size_t i = 0; i < block->rows; i++)
		g_assert_true(block->starts[i] < block->ends[i] &&
			      (!i || block->starts[i] >= block->ends[i - 1]));
	for (size_t i = 0; i < block->present_count; i++) {
		g_assert_true(mx_platform_values(block, (int)block->present[i], values));
		for (size_t row = 0; row < block->rows; row++)
			g_assert_false(values[row] < 0 || isinf(values[row]));
	}
	*(size_t *)count += block->rows;
	return true;
}

static size_t read_rows(const Fixture *self, int64_t first, int64_t last, uint64_t *damage)
{
	g_autoptr(MxPlatform) platform = mx_platform_open(self->directory, NULL);
	size_t count = 0;

	*damage = platform->damaged_bytes +
		  mx_platform_read(platform, first, last, count_rows, &count);
	return count;
}

static void test_slice(Fixture *self, G_GNUC_UNUSED const void *data)
{
	uint64_t damage;

	finish(self);
	g_assert_cmpint(read_rows(self, 3000, 3010, &damage), ==, 256);
	g_assert_cmpint(read_rows(self, 5500, INT64_MAX, &damage), ==, ROWS - 512);
	g_assert_cmpint(read_rows(self, 7000, 8000, &damage), ==, 0);
}

static void test_gaps(Fixture *self, G_GNUC_UNUSED const void *data)
{
	static const int64_t readings[] = { 5, 5, 9, 2, 3, -1, 8, 9, 20, 21 };
	json_auto_t *configuration = json_object();
	g_autofree char *other = g_build_filename(self->directory, "platform", NULL);
	MxPlatformWriter *writer = mx_platform_writer_new(other, configuration, NULL);
	unsigned counter = mx_platform_writer_series(writer, MX_QUANTITY_DISK_READS, "a\n\xff");
	unsigned gauge = mx_platform_writer_series(writer, MX_QUANTITY_RUNNABLE, "");

	for (size_t i = 0; i < G_N_ELEMENTS(readings); i++) {
		if (readings[i] == 20)
			mx_platform_writer_interrupt(writer);
		mx_platform_writer_set(writer, counter, readings[i]);
		mx_platform_writer_set(writer, gauge, readings[i]);
		g_assert_true(mx_platform_writer_commit(writer, (int64_t)i, NULL));
	}
	g_assert_true(mx_platform_writer_finish(writer, NULL));

	g_autoptr(MxPlatform) platform = mx_platform_open(other, NULL);

	EXPECT_ROWS(platform, DISK_READS, "a\n\xff", "0 4 - 1 - - 1 1");
	EXPECT_ROWS(platform, RUNNABLE, "", "5 9 2 3 - 8 9 21");
	EXPECT_ROWS(platform, DISK_READS, "a", "absent");
}

/* Any flipped bit is stated, and costs one chunk of rows at most and no name. */
static void test_flipped_bits(Fixture *self, const void *name)
{
	finish(self);

	g_autoptr(GByteArray) bytes = load(self, name);

	for (guint i = 0; i < bytes->len; i += 3) {
		uint64_t damage;

		bytes->data[i] ^= 1 << i % 8;
		store(self, name, bytes);
		bytes->data[i] ^= 1 << i % 8;
		g_assert_cmpint(read_rows(self, 0, INT64_MAX, &damage), >=, ROWS - 256);
		g_assert_cmpint(damage, >, 0);

		g_autoptr(MxPlatform) platform = mx_platform_open(self->directory, NULL);

		g_assert_cmpint(mx_platform_find(platform, MX_QUANTITY_SWITCHES, ""), ==, 0);
	}
}

/* Checksums are no defence against a file that was made to mislead. */
static void test_forged(Fixture *self, const void *name)
{
	g_autoptr(GByteArray) bytes = load(self, name);
	MxCursor file = mx_cursor(bytes->data, bytes->len);
	MxChunkHeader header;
	uint8_t payload[4096], packed[8192];
	uint64_t damage, refusals = 0;

	g_assert_true(mx_chunk_read_header(&file, &header));
	for (uint32_t i = 0; i < MIN(header.size, 40) * 3; i++) {
		g_autoptr(GByteArray) forged = g_byte_array_new();
		MxChunkHeader signed_header = header;

		ZSTD_decompress(payload, sizeof(payload), file.at, header.packed_size);
		payload[header.size - 1 - i / 3] = (const uint8_t[]){ 0, 0x7f, 0xff }[i % 3];
		signed_header.packed_size =
			ZSTD_compress(packed, sizeof(packed), payload, header.size, 1);
		mx_chunk_sign(&signed_header, packed);
		g_byte_array_append(forged, (guint8 *)&signed_header, sizeof(header));
		store(self, name, g_byte_array_append(forged, packed, signed_header.packed_size));
		g_assert_cmpint(read_rows(self, 0, INT64_MAX, &damage), <=, ROWS);
		refusals += damage > 0;
	}
	g_assert_cmpint(refusals, >, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
#define ADD(name, test, data) g_test_add("/platform/" name, Fixture, data, set_up, test, tear_down)
	ADD("tail", test_tail, NULL);
	ADD("torn-tail", test_torn_tail, NULL);
	ADD("slice", test_slice, NULL);
	ADD("gaps", test_gaps, NULL);
	ADD("flipped-series", test_flipped_bits, "series");
	ADD("flipped-names", test_flipped_bits, "names");
	ADD("forged-series", test_forged, "series");
	ADD("forged-names", test_forged, "names");
	return g_test_run();
}
