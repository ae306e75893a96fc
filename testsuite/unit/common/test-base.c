#include "common/base/cursor.h"
#include "common/base/file.h"
#include "common/base/text.h"
#include "common/base/units.h"
#include "testsuite/unit/common/scratch.h"

static void test_quantities(void)
{
	static const struct {
		const char *text;
		int64_t value;
	} cases[] = {
		{ "0", 0 },
		{ "2", 2 * MX_SECOND },
		{ "1.5s", 1500 * MX_MILLISECOND },
		{ ".25MS", 250 * MX_MICROSECOND },
		{ "0.29s", 290 * MX_MILLISECOND },
		{ "3min", 3 * MX_MINUTE },
		{ "1h", MX_HOUR },
		{ "9007199254740993ns", 9007199254740993 },
	};
	int64_t value;

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_assert_true(mx_parse_quantity(cases[i].text, mx_time_units, &value));
		g_assert_cmpint(value, ==, cases[i].value);
	}
}

static void test_bad_quantities(void)
{
	const char *texts[] = { "",    ".",   "s",   "-1",  "+1",    " 1",  "1 s",           "1,5",
				"1e3", "0x1", "inf", "nan", "1.2.3", "1ss", "9999999999999h" };
	int64_t value;

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
		g_assert_false(mx_parse_quantity(texts[i], mx_time_units, &value));
}

static void test_printable(void)
{
	static const char *const cases[][2] = {
		{ "", "" },
		{ "поток <1> \"a\"", "поток <1> \"a\"" },
		{ "a\nb\tc\x7f", "a\\x0ab\\x09c\\x7f" },
		{ "\x1b[31m", "\\x1b[31m" },
		{ "\xc2\x9b", "\\xc2\\x9b" },
		{ "\xe2\x80\xa8", "\\xe2\\x80\\xa8" },
		{ "\xffz\xd0", "\\xffz\\xd0" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *shown = mx_text_printable(cases[i][0]);

		g_assert_cmpstr(shown, ==, cases[i][1]);
	}
}

static void test_command_line(void)
{
	const char *words[] = { "./run", "-Dx=1", "", "a b", "it's", "$HOME", "*", NULL };
	g_autofree char *line = mx_text_command_line(words);
	g_auto(GStrv) parsed = NULL;

	g_assert_cmpstr(line, ==, "./run -Dx=1 '' 'a b' 'it'\\''s' '$HOME' '*'");
	g_assert_true(g_shell_parse_argv(line, NULL, &parsed, NULL));
	g_assert_cmpstrv(parsed, words);
}

static void test_cursor(void)
{
	MxCursor cursor = mx_cursor("\xac\x02name\0\x80", 8), part;
	uint64_t value = 0;
	const char *text = NULL;

	g_assert_false(mx_cursor_take(&cursor, UINT64_MAX, &part));
	g_assert_true(mx_cursor_varint(&cursor, &value));
	g_assert_cmpuint(value, ==, 300);
	g_assert_true(mx_cursor_string(&cursor, &text));
	g_assert_cmpstr(text, ==, "name");
	g_assert_false(mx_cursor_string(&cursor, &text));
	g_assert_false(mx_cursor_varint(&cursor, &value));
}

static void test_irregular_file(void)
{
	g_autoptr(GError) error = NULL;
	struct stat status;

	g_assert_no_errno(mkfifo(scratch_path("fifo"), 0600));
	g_assert_cmpint(mx_open_regular(scratch_path("fifo"), &status, &error), ==, -1);
	assert_error_says(error, "not a regular file");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
	g_test_add_func("/units/quantities", test_quantities);
	g_test_add_func("/units/refused", test_bad_quantities);
	g_test_add_func("/text/printable", test_printable);
	g_test_add_func("/text/command-line", test_command_line);
	g_test_add_func("/cursor/bounds", test_cursor);
	g_test_add_func("/file/irregular", test_irregular_file);
	return g_test_run();
}
