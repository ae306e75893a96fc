/* The readers of perf maps and jitdumps, and the tidying of names. */
#include <inttypes.h>
#include <unistd.h>

#include "collect/walk/jit/entry.h"
#include "collect/walk/jit/names.h"
#include "collect/walk/jit/tail.h"
#include "common/base/file.h"

typedef struct {
	int fd;
	MxJitTail *tail;
	GString *seen;
} File;

static void describe(const MxJitEntry *entry, void *seen)
{
	g_string_append_printf(seen, "%" PRIx64 "+%" PRIx64 "@%" PRId64 " %s|", entry->start,
			       entry->size, entry->time, entry->moved ? "moved" : entry->name);
}

static File open_file(MxJitParseFunc parse)
{
	g_autofree char *path = NULL;
	File file = { g_file_open_tmp(NULL, &path, NULL), NULL, g_string_new("") };

	unlink(path);
	file.tail = mx_jit_tail_new(file.fd, parse, describe, file.seen);
	return file;
}

static void close_file(File *file)
{
	mx_jit_tail_free(file->tail);
	g_string_free(file->seen, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(File, close_file)

/* Reads after every @step bytes. */
static void grow(File *file, const char *bytes, size_t size, size_t step)
{
	for (size_t done = 0; done < size; done += step) {
		g_assert_true(mx_write_all(file->fd, bytes + done, MIN(step, size - done)));
		g_assert_true(mx_jit_tail_read(file->tail, INT64_MAX));
	}
}

static void grow_by(File *file, const char *text)
{
	grow(file, text, strlen(text), strlen(text));
}

static void test_perfmap(void)
{
	static const char text[] = "10 2 one\n\r\n\n0x20\t0X1f  two words \r\n30 0 empty\n"
				   "zz 1 bad\n40 4\n40 4 \n11111111111111111 1 long\n"
				   "ffffffffffffffff 2 wraps\n50 5 last\n60 6 unfinished";

	for (size_t step = 1; step < sizeof(text); step++) {
		g_auto(File) file = open_file(mx_perfmap_parse);

		grow(&file, text, sizeof(text) - 1, step);
		g_assert_cmpstr(file.seen->str, ==, "10+2@0 one|20+1f@0 two words|50+5@0 last|");
		g_assert_cmpuint(file.tail->parser.damaged, ==, 5);
	}
}

static void test_long_line(void)
{
	g_autofree char *name = g_strnfill(300000, 'a');
	g_autofree char *text = g_strdup_printf("1 1 %s\n2 2 next\n", name);
	g_autofree char *expected =
		g_strdup_printf("1+1@0 %.*s|2+2@0 next|", MX_JIT_MAX_NAME, name);

	for (size_t step = 1000; step <= 1000000; step *= 10) {
		g_auto(File) file = open_file(mx_perfmap_parse);

		grow(&file, text, strlen(text), step);
		g_assert_cmpstr(file.seen->str, ==, expected);
		g_assert_cmpuint(file.tail->parser.damaged, ==, 0);
	}
}

static void test_rewritten(void)
{
	g_auto(File) file = open_file(mx_perfmap_parse);

	grow_by(&file, "1 1 old\n");
	g_assert_cmpint(ftruncate(file.fd, lseek(file.fd, 0, SEEK_SET)), ==, 0);
	grow_by(&file, "2 2 newer\n3 3 newest\n");
	g_assert_cmpstr(file.seen->str, ==, "1+1@0 old|2+2@0 newer|3+3@0 newest|");
}

static void add_words(GString *dump, const uint64_t *words, size_t count)
{
	g_string_append_len(dump, (const char *)words, (gssize)(count * sizeof(*words)));
}

static uint64_t record_head(uint64_t kind, uint64_t size)
{
	return kind | size << 32;
}

/* A longer header than today's, a load with much code, an unknown record, a move, a cut name. */
static GString *make_dump(uint64_t flags)
{
	GString *dump = g_string_new("");
	static const uint64_t code[1000];

	add_words(dump, (uint64_t[]){ 0x14a695444, 48, 0, 1, flags, 0 }, 6);
	add_words(dump, (uint64_t[]){ record_head(0, 60 + sizeof(code)), 7, 0, 16, 16, 8, 1 }, 7);
	g_string_append_len(dump, "one", 4);
	add_words(dump, code, G_N_ELEMENTS(code));
	add_words(dump, (uint64_t[]){ record_head(99, 24), 8, 0 }, 3);
	add_words(dump, (uint64_t[]){ record_head(1, 64), 9, 0, 32, 16, 32, 8, 1 }, 8);
	add_words(dump, (uint64_t[]){ record_head(0, 59), 10, 0, 48, 48, 8, 2 }, 7);
	return g_string_append(dump, "cut");
}

static void test_jitdump(void)
{
	g_autoptr(GString) dump = make_dump(0);

	for (size_t step = 1; step < 2 * dump->len; step *= 3) {
		g_auto(File) file = open_file(mx_jitdump_parse);

		grow(&file, dump->str, dump->len, step);
		g_assert_cmpstr(file.seen->str, ==, "10+8@7 one|20+8@9 moved|");
		g_assert_cmpuint(file.tail->parser.damaged, ==, 1);
		g_assert_false(file.tail->parser.broken);
		grow(&file, (char[16]){ 0 }, 16, 16);
		g_assert_true(file.tail->parser.broken);
	}
}

static void test_cycle_counter(void)
{
	g_autoptr(GString) dump = make_dump(1);
	g_auto(File) file = open_file(mx_jitdump_parse);

	grow(&file, dump->str, dump->len, dump->len);
	g_assert_cmpstr(file.seen->str, ==, "10+8@0 one|20+8@0 moved|");
}

static void count_sound(const MxJitEntry *entry, void *count)
{
	g_assert_true(entry->size && entry->start + entry->size > entry->start);
	g_assert_true(entry->moved || strlen(entry->name) <= MX_JIT_MAX_NAME);
	++*(unsigned *)count;
}

static void test_flipped_bytes(void)
{
	g_autoptr(GString) dump = make_dump(0);

	for (size_t i = 0; i < dump->len; i++) {
		g_autofree uint8_t *copy = g_memdup2(dump->str, dump->len);
		unsigned count = 0;
		MxJitParser parser = { .handle = count_sound, .context = &count };
		MxCursor bytes = mx_cursor(copy, dump->len);

		copy[i] ^= 0xff;
		mx_jitdump_parse(&parser, &bytes);
		g_assert_cmpuint(mx_cursor_left(&bytes), <=, MX_JIT_MAX_REST);
		if (i < sizeof(uint32_t))
			g_assert_true(parser.broken && !count);
	}
}

static void test_names(void)
{
	static const char *const cases[][2] = {
		{ "JS:~fib /a b/f.js:1:13", "fib /a b/f.js:1:13" },
		{ "JS:*'fib /a b/f.js:1:13", "fib /a b/f.js:1:13" },
		{ "LazyCompile:*get x f.js:2", "get x f.js:2" },
		{ "Eval:~ f.js:1:1", "(anonymous) f.js:1:1" },
		{ "JS:add-3-liftoff", "add-3" },
		{ "int32 [Hot] Hot::Fib(int32)[OptimizedTier1]", "Hot::Fib(int32)" },
		{ "instance class [A]B`1<!0> [C] D`1[System.Int32]::E(class "
		  "[A]F,int32[])[QuickJitted]",
		  "D`1[System.Int32]::E(class [A]F,int32[])" },
		{ "void [My App] A::B()", "A::B()" },
		{ "stub<12> Link<Thunk>", "stub Link<Thunk>" },
		{ "py::run:/a.py", "py::run:/a.py" },
		{ "void space::f(int)", "void space::f(int)" },
		{ "", "" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *name = mx_jit_function_name(cases[i][0]);

		g_assert_cmpstr(name, ==, cases[i][1]);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/jit/perfmap", test_perfmap);
	g_test_add_func("/jit/long-line", test_long_line);
	g_test_add_func("/jit/rewritten", test_rewritten);
	g_test_add_func("/jit/jitdump", test_jitdump);
	g_test_add_func("/jit/cycle-counter", test_cycle_counter);
	g_test_add_func("/jit/flipped-bytes", test_flipped_bytes);
	g_test_add_func("/jit/names", test_names);
	return g_test_run();
}
