#include "display/analysis/code/pcname.h"

#include <inttypes.h>
#include <string.h>

/* Leaves out the arguments of templates, which would fill the line. */
static void append_brief_name(GString *text, const char *name)
{
	size_t start = text->len;
	int depth = 0;

	for (const char *at = name; *at && depth >= 0; at++) {
		size_t symbol = 0;

		if (g_str_has_prefix(at, "operator"))
			symbol = strlen("operator") + strspn(at + strlen("operator"), "<=>-");
		if (symbol && !depth)
			g_string_append_len(text, at, (gssize)symbol);
		if (symbol)
			at += symbol - 1;
		else if (*at == '<')
			g_string_append(text, depth++ ? "" : "<...>");
		else if (*at == '>')
			depth--;
		else if (!depth)
			g_string_append_c(text, *at);
	}
	if (depth)
		g_string_append(g_string_truncate(text, start), name);
}

void mx_append_inlining(GString *text, MxAnalysis *analysis, const GArray *places)
{
	MxCatalog *catalog = analysis->profile->catalog;

	for (guint i = 1; i < places->len; i++) {
		MxPlace place = mx_place(mx_places(analysis), g_array_index(places, uint32_t, i));
		const char *name = mx_function_name(catalog, place.function, MX_NAME_SHORT);

		g_string_append(text, " <-- ");
		if (mx_function(catalog, place.function)->symbol)
			append_brief_name(text, name);
		else
			g_string_append(text, name);
		if (place.line)
			g_string_append_printf(text, " %s:%u", mx_place_file_name(&place),
					       place.line);
	}
}

static void append_offset(GString *name, const MxProfile *profile, const MxPc *pc)
{
	const MxExtent *extent = pc->body ? mx_body_extent(pc->body, pc->offset) : NULL;
	g_autofree char *version = pc->body ? mx_body_version(profile, pc->body) : NULL;
	const char *part = pc->kind == MX_PC_BYTECODE ? "bytecode" : version;

	/* Without its file, the name of a native function is already that of an offset. */
	if (pc->kind == MX_PC_NONE || (pc->body && pc->body->type == MX_FRAME_NATIVE && !extent))
		return;
	if (extent && extent->piece)
		part = extent->piece;
	if (part)
		g_string_append_printf(name, " [%s]", part);
	g_string_append_printf(name, " + 0x%08" PRIX64, mx_pc_displacement(pc));
}

char *mx_pc_name(MxAnalysis *analysis, const MxPc *pc)
{
	g_autofree char *function = mx_analysis_function_name(analysis, pc->function);
	g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	GString *name = g_string_new(function);

	append_offset(name, analysis->profile, pc);
	mx_pc_places(analysis, pc, places);

	MxPlace outermost = mx_place(mx_places(analysis), g_array_index(places, uint32_t, 0));

	if (outermost.line)
		g_string_append_printf(name, ", line %u in \"%s\"", outermost.line,
				       mx_place_file_name(&outermost));
	mx_append_inlining(name, analysis, places);
	return g_string_free(name, FALSE);
}
