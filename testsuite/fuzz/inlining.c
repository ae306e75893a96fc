/* The input is the log of a JVM's compilers. */
#include "collect/walk/hotspot/inlining_log.h"
#include "testsuite/fuzz/target.h"

static void run(G_GNUC_UNUSED void *state, MxCursor input)
{
	g_autofree char *text = g_strndup((const char *)input.at, mx_cursor_left(&input));
	g_auto(GStrv) lines = g_strsplit(text ?: "", "\n", -1);
	g_autoptr(GHashTable) compilers = mx_inlining_compilers_new();
	MxRefusalRecord refusal;

	for (char **line = lines; *line; line++)
		if (mx_inlining_parse(compilers, *line, &refusal))
			g_assert_true(refusal.compile_id && *refusal.path &&
				      strlen(refusal.callee) + strlen(refusal.reason) <
					      mx_cursor_left(&input));
}

const MxFuzzTarget mx_fuzz_inlining = { "inlining", NULL, run };
