#include "display/commands/subject.h"

#include <string.h>

#include "display/analysis/code/measure.h"
#include "display/commands/lookup.h"

MxSubject *mx_subject_new(void)
{
	MxSubject *subject = g_new0(MxSubject, 1);

	subject->functions = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	subject->set = g_hash_table_new(NULL, NULL);
	return subject;
}

void mx_subject_free(MxSubject *subject)
{
	g_array_unref(subject->functions);
	g_hash_table_unref(subject->set);
	g_free(subject);
}

void mx_subject_add(MxSubject *subject, uint32_t function)
{
	if (g_hash_table_add(subject->set, GUINT_TO_POINTER(function)))
		g_array_append_val(subject->functions, function);
}

static bool ends_in(const char *path, const char *name)
{
	size_t start = strlen(path) - strlen(name);

	return *name && g_str_has_suffix(path, name) && (!start || path[start - 1] == '/');
}

/* Builds record paths such as /app/build/../src/a.c, and users give theirs from where they are. */
static bool is_called(const char *path, const char *name)
{
	const char *slash = strrchr(name, '/');

	if (ends_in(path, name))
		return true;
	if (!slash || !ends_in(path, slash + 1))
		return false;

	g_autofree char *recorded = g_canonicalize_filename(path, NULL);
	g_autofree char *given = g_canonicalize_filename(name, NULL);

	return g_str_equal(recorded, given) || (*path == '/' && ends_in(recorded, name));
}

bool mx_subject_has_place(const MxSubject *subject, const MxPlace *place)
{
	return subject->file
		       ? is_called(place->file, subject->file)
		       : g_hash_table_contains(subject->set, GUINT_TO_POINTER(place->function));
}

/* Assemblers say where a function's instructions came from, but not where it is declared. */
static MxLine first_line_of(MxModule *module, const MxSymbol *symbol)
{
	g_autoptr(GArray) extents = g_array_new(FALSE, FALSE, sizeof(MxExtent));
	g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(MxLine));
	MxLine declaration = mx_module_declaration(module, symbol);

	if (!declaration.line)
		mx_module_extents(module, symbol, extents);
	if (!extents->len)
		return declaration;
	mx_module_lines(module, g_array_index(extents, MxExtent, 0).offset, lines);
	return g_array_index(lines, MxLine, 0);
}

MxPlace mx_declaration_place(MxAnalysis *analysis, uint32_t function)
{
	const MxCatalog *catalog = analysis->profile->catalog;
	const MxFunction *found = mx_function(catalog, function);
	MxPlaces *places = mx_places(analysis);
	MxLine line = { "", 0 };

	if (found->symbol)
		line = first_line_of(mx_object(catalog, found->object)->module, found->symbol);
	return mx_place(places,
			mx_place_intern(places, (MxPlace){ function, line.line, line.file }));
}

static bool add_functions_in_file(MxAnalysis *analysis, MxView *view, MxSubject *subject,
				  GError **error)
{
	g_autoptr(GArray) sampled = mx_places_sampled(analysis, view, error);

	for (guint i = 0; sampled && i < sampled->len; i++) {
		MxPlace place = mx_place(mx_places(analysis), g_array_index(sampled, uint32_t, i));

		if (mx_subject_has_place(subject, &place))
			mx_subject_add(subject, place.function);
	}
	return sampled;
}

static bool find_file(MxAnalysis *analysis, MxSubject *subject, const char *name, GError **error)
{
	MxPlaces *places = mx_places(analysis);

	subject->file = g_str_has_prefix(name, "./") ? name + 2 : name;
	if (!add_functions_in_file(analysis, mx_places_view(places), subject, error))
		return false;

	MxView *other = mx_places_other_view(places);

	return !other || add_functions_in_file(analysis, other, subject, error);
}

MxSubject *mx_subject_find(MxCall *call, GError **error)
{
	const char *name = call->arguments[0];
	g_autoptr(MxSubject) subject = mx_subject_new();
	g_autoptr(GError) unknown = NULL;
	g_autoptr(GArray) functions =
		mx_call_find_functions(call, name, call->arguments[1], &unknown);

	for (guint i = 0; functions && i < functions->len; i++)
		mx_subject_add(subject, g_array_index(functions, uint32_t, i));
	if (functions)
		return g_steal_pointer(&subject);
	if (call->fault == name && !find_file(call->analysis, subject, name, error))
		return NULL;
	if (!subject->functions->len) {
		if (call->fault == name && strchr(name, '.'))
			g_prefix_error(&unknown,
				       "no samples are in a source file of that name, and ");
		g_propagate_error(error, g_steal_pointer(&unknown));
		return NULL;
	}
	call->fault = NULL;
	return g_steal_pointer(&subject);
}

static MxTable *report_source(MxCall *call, GError **error)
{
	g_autoptr(MxSubject) subject = mx_subject_find(call, error);

	return subject ? mx_annotate_source(call, subject, error) : NULL;
}

static MxTable *report_disasm(MxCall *call, GError **error)
{
	g_autoptr(MxSubject) subject = mx_subject_find(call, error);

	return subject ? mx_annotate_instructions(call, subject, error) : NULL;
}

const MxCommand mx_command_source = {
	.name = "source",
	.alias = "src",
	.usage = "FUNCTION|FILE [N]",
	.help = "Show the source with the metrics of each line",
	.required = 1,
	.optional = 1,
	.completion = MX_COMPLETE_FUNCTION,
	.generation = 2,
	.report = report_source,
};

const MxCommand mx_command_disasm = {
	.name = "disasm",
	.usage = "FUNCTION|FILE [N]",
	.help = "Show the instructions with their metrics, between their source lines",
	.required = 1,
	.optional = 1,
	.completion = MX_COMPLETE_FUNCTION,
	.generation = 2,
	.report = report_disasm,
};
