#include "display/analysis/code/outline.h"

#include <string.h>

#define MAX_FUNCTION_LINES 2000

static char *pattern_for(MxCatalog *catalog, uint32_t function, const char *file)
{
	const MxMethodRecord *method = mx_function(catalog, function)->method;
	const char *full =
		method ? method->name : mx_function_name(catalog, function, MX_NAME_SHORT);
	g_autofree char *qualified = g_strndup(full, strcspn(full, " "));
	const char *dot = strrchr(qualified, '.');
	g_autofree char *name = g_regex_escape_string(dot ? dot + 1 : qualified, -1);

	if (g_str_has_suffix(file, ".java"))
		return g_strdup_printf(
			"^(?!\\s*(?:return|else|new|throw)\\b)[^=(]*[\\w>\\]] +%s *\\(", name);
	return g_strdup_printf("^\\s*(?:async +)?(?:def|cdef|cpdef|fun)\\b.*\\b%s *[(\\[]", name);
}

uint32_t mx_first_line(MxAnalysis *analysis, MxPlace place, const MxSource *source)
{
	MxPlace declaration = mx_declaration_place(analysis, place.function);
	const MxMethodRecord *method =
		mx_function(analysis->profile->catalog, place.function)->method;

	if (declaration.file == place.file)
		return declaration.line;
	if (method && method->runtime == MX_RUNTIME_CPYTHON)
		return CLAMP(g_ascii_strtoull(method->signature, NULL, 10), 1, place.line);
	if (!source || place.line > source->line_count)
		return place.line;

	g_autofree char *pattern =
		pattern_for(analysis->profile->catalog, place.function, place.file);
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);

	for (uint32_t line = place.line; regex && line && place.line - line < MAX_FUNCTION_LINES;
	     line--)
		if (g_regex_match(regex, source->lines[line - 1], 0, NULL))
			return line;
	return place.line;
}
