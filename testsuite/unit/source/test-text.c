#include <zip.h>

#include "display/source/cython.h"
#include "display/source/text.h"
#include "display/source/zip.h"
#include "testsuite/unit/common/scratch.h"

#define SOURCE(literal) mx_source_new("a.c", g_bytes_new(literal, sizeof(literal) - 1), NULL)

static void check_lines(MxSource *source, const char *expected)
{
	g_autoptr(GString) joined = g_string_new(NULL);

	for (uint32_t i = 0; i < source->line_count; i++)
		g_string_append_printf(joined, "%s|", source->lines[i]);
	g_assert_cmpstr(joined->str, ==, expected);
	mx_source_free(source);
}

static void test_lines(void)
{
	check_lines(SOURCE("x\n\ny\n"), "x||y|");
	check_lines(SOURCE("x\n\ny"), "x||y|");
	check_lines(SOURCE("x\r\n\r\ny\r\n"), "x||y|");
	check_lines(SOURCE("x\r\ry\r"), "x||y|");
	check_lines(SOURCE("\xef\xbb\xbfx\n\ny\n"), "x||y|");
	check_lines(SOURCE("\xff\xfex\0\n\0\n\0y\0"), "x||y|");
	check_lines(SOURCE("x\xe4\n\f\ny\xff\n"), "x\xe4|\f|y\xff|");
	check_lines(SOURCE(""), "");
	g_assert_null(SOURCE("x\0y"));
}

static void test_line_limit(void)
{
	g_autofree char *text = g_strnfill(MX_MAX_SOURCE_LINES + 1, '\n');
	g_autoptr(GError) error = NULL;
	g_autoptr(MxSource) most =
		mx_source_new("a.c", g_bytes_new(text, MX_MAX_SOURCE_LINES), NULL);

	g_assert_cmpuint(most->line_count, ==, MX_MAX_SOURCE_LINES);
	g_assert_null(mx_source_new("a.c", g_bytes_new(text, MX_MAX_SOURCE_LINES + 1), &error));
	assert_error_says(error, "more lines than the limit");
}

/* Writes a zip whose only entry has 1000 bytes, and claims to have @size. */
static MxZip *make_zip(const char *entry, uint32_t size)
{
	static const char contents[1000] = "class A {}";
	zip_t *zip = zip_open(scratch_path("a.zip"), ZIP_CREATE | ZIP_TRUNCATE, NULL);
	g_autofree char *bytes = NULL;
	size_t length;

	zip_file_add(zip, entry, zip_source_buffer(zip, contents, sizeof(contents), 0), 0);
	g_assert_cmpint(zip_close(zip), ==, 0);
	g_assert_true(g_file_get_contents(scratch_path("a.zip"), &bytes, &length, NULL));
	memcpy((char *)memmem(bytes, length, "PK\1\2", 4) + 24, &size, sizeof(size));
	return mx_zip_open(scratch_write("b.zip", bytes, (gssize)length));
}

static void test_zip_names(void)
{
	MxZip *zip = make_zip("java.base/java/A.java", 1000);
	int64_t mtime;
	g_autoptr(GBytes) bytes =
		mx_zip_read(zip, mx_zip_find(zip, "java/A.java"), "", &mtime, NULL);

	g_assert_cmpstr(g_bytes_get_data(bytes, NULL), ==, "class A {}");
	g_assert_null(mx_zip_find(zip, "A.java"));
	g_assert_null(mx_zip_open(scratch_write("text.zip", "no zip", -1)));
	mx_zip_free(zip);
}

static void check_zip_refusal(uint32_t size, const char *message)
{
	MxZip *zip = make_zip("A.java", size);
	g_autoptr(GError) error = NULL;
	int64_t mtime;

	g_assert_null(mx_zip_read(zip, "A.java", "A.java", &mtime, &error));
	assert_error_says(error, message);
	mx_zip_free(zip);
}

static void test_zip_sizes(void)
{
	check_zip_refusal(10, "A.java is damaged");
	check_zip_refusal(2000, "A.java is damaged");
	check_zip_refusal(MX_MAX_SOURCE_BYTES + 1, "larger than the limit");
}

static void test_cython_lines(void)
{
	g_autoptr(MxSource) generated = SOURCE("static int support(void) {\n"
					       "}\n"
					       "/* \"p/m.pyx\":7\n"
					       " */\n"
					       "static PyObject *__pyx_pw_1m_1f(void) {\n"
					       "}\n"
					       "\n"
					       "static PyObject *__pyx_pf_1m_f(void) {\n"
					       "    /* \"p/m.pyx\":9\n"
					       "}\n"
					       "static void __pyx_tp_dealloc(void) {\n"
					       "/* \"View.MemoryView\":3\n");
	static const uint32_t expected[] = { 0, 0, 7, 7, 7, 7, 0, 7, 9, 9, 0, 0 };
	g_autoptr(GStringChunk) strings = g_string_chunk_new(64);
	g_autoptr(GArray) spans = mx_cython_spans(generated, strings);

	for (uint32_t i = 0; i < G_N_ELEMENTS(expected); i++) {
		const MxCythonSpan *span = mx_cython_span_at(spans, i + 1);

		g_assert_cmpuint(span ? span->line : 0, ==, expected[i]);
	}
	g_assert_cmpstr(mx_cython_span_at(spans, 9)->file, ==, "p/m.pyx");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
	g_test_add_func("/source/lines", test_lines);
	g_test_add_func("/source/line-limit", test_line_limit);
	g_test_add_func("/source/zip-names", test_zip_names);
	g_test_add_func("/source/zip-sizes", test_zip_sizes);
	g_test_add_func("/source/cython-lines", test_cython_lines);
	return g_test_run();
}
