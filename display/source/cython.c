#include "display/source/cython.h"

#include <string.h>

#include "common/base/array.h"

#define MARK_START "/* \""

static bool is_users_file(const char *name)
{
	static const char *const suffixes[] = { ".pyx", ".pxd", ".pxi", ".py", NULL };

	return g_strv_contains(suffixes, strrchr(name, '.') ?: "");
}

/* A comment that quotes the source starts with its place: "module.pyx":12 */
static bool read_mark(const char *text, GStringChunk *strings, MxCythonSpan *span)
{
	text += strspn(text, " ");
	if (!g_str_has_prefix(text, MARK_START))
		return false;
	text += strlen(MARK_START);

	const char *end = g_strrstr(text, "\":");
	guint64 line;

	if (!end || !g_ascii_string_to_unsigned(end + 2, 10, 1, UINT32_MAX, &line, NULL))
		return false;

	g_autofree char *file = g_strndup(text, end - text);

	span->file = g_string_chunk_insert_const(strings, file);
	span->line = is_users_file(file) ? line : 0;
	return true;
}

/* One definition becomes several C functions, and only the first has a mark before it. */
static bool continues_definition(const char *text)
{
	return g_str_has_prefix(text, "static ") &&
	       (strstr(text, "__pyx_pw_") || strstr(text, "__pyx_pf_") ||
		strstr(text, "__pyx_gb_") || strstr(text, "__pyx_lambda_funcdef_"));
}

GArray *mx_cython_spans(const MxSource *generated, GStringChunk *strings)
{
	GArray *spans = g_array_new(FALSE, FALSE, sizeof(MxCythonSpan));
	MxCythonSpan marked = { 0 };

	for (uint32_t i = 0; i < generated->line_count; i++) {
		const char *text = generated->lines[i];

		marked.first = i + 1;
		if (read_mark(text, strings, &marked) || continues_definition(text))
			g_array_append_val(spans, marked);
		else if (g_str_equal(text, "}"))
			g_array_append_vals(spans, &(MxCythonSpan){ .first = i + 2 }, 1);
	}
	return spans;
}

const MxCythonSpan *mx_cython_span_at(const GArray *spans, uint32_t line)
{
	const MxCythonSpan *all = (const MxCythonSpan *)spans->data;
	guint low = MX_BISECT(i, spans->len, all[i].first <= line);

	return low && all[low - 1].line ? &all[low - 1] : NULL;
}
