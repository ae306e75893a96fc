/* The input is a jitdump or a perf map. Read in pieces, it must say what it says when read whole.
 */
#include <inttypes.h>

#include "collect/walk/jit/entry.h"
#include "testsuite/fuzz/target.h"

static void list_entry(const MxJitEntry *entry, void *context)
{
	g_assert_true(entry->size && mx_jit_entry_fits(entry) && entry->moved == !entry->name);
	g_assert_true(entry->moved || strlen(entry->name) <= MX_JIT_MAX_NAME);
	g_string_append_printf(context, "%" PRIx64 " %" PRIx64 " %s\n", entry->start, entry->size,
			       entry->name ?: "");
}

static char *list_entries(MxJitParseFunc parse, MxCursor file, size_t step)
{
	GString *list = g_string_new(NULL);
	MxJitParser parser = { .handle = list_entry, .context = list };

	for (const uint8_t *end = file.at; end < file.end;) {
		end += MIN(step, (size_t)(file.end - end));

		/* A copy, so that a read past the piece is caught. */
		g_autofree uint8_t *copy = g_memdup2(file.at, end - file.at);
		MxCursor piece = mx_cursor(copy, end - file.at);

		parse(&parser, &piece);
		g_assert_cmpuint(mx_cursor_left(&piece), <=, MX_JIT_MAX_REST);
		file.at = end - mx_cursor_left(&piece);
	}
	return g_string_free(list, FALSE);
}

static void compare(MxJitParseFunc parse, MxCursor file)
{
	g_autofree char *whole = list_entries(parse, file, SIZE_MAX);
	g_autofree char *pieces = list_entries(parse, file, mx_cursor_left(&file) / 7 + 1);

	g_assert_cmpstr(whole, ==, pieces);
}

static void run_jitdump(G_GNUC_UNUSED void *state, MxCursor input)
{
	compare(mx_jitdump_parse, input);
}

static void run_perfmap(G_GNUC_UNUSED void *state, MxCursor input)
{
	compare(mx_perfmap_parse, input);
}

const MxFuzzTarget mx_fuzz_jitdump = { "jitdump", NULL, run_jitdump };
const MxFuzzTarget mx_fuzz_perfmap = { "perfmap", NULL, run_perfmap };
