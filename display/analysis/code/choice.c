#include "display/analysis/code/choice.h"

#include <string.h>

#include "display/analysis/code/measure.h"

MxCodeChoice *mx_code_choice_new(void)
{
	MxCodeChoice *choice = g_new0(MxCodeChoice, 1);

	choice->functions = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	choice->set = g_hash_table_new(NULL, NULL);
	return choice;
}

void mx_code_choice_free(MxCodeChoice *choice)
{
	g_array_unref(choice->functions);
	g_hash_table_unref(choice->set);
	g_free(choice);
}

void mx_code_choice_add(MxCodeChoice *choice, uint32_t function)
{
	if (g_hash_table_add(choice->set, GUINT_TO_POINTER(function)))
		g_array_append_val(choice->functions, function);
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

bool mx_code_choice_has_place(const MxCodeChoice *choice, const MxPlace *place)
{
	return choice->file ? is_called(place->file, choice->file)
			    : mx_code_choice_has(choice, place->function);
}

static bool add_functions_in_file(MxAnalysis *analysis, MxView *view, MxCodeChoice *choice,
				  GError **error)
{
	g_autoptr(GArray) sampled = mx_places_sampled(analysis, view, error);

	for (guint i = 0; sampled && i < sampled->len; i++) {
		MxPlace place = mx_place(mx_places(analysis), g_array_index(sampled, uint32_t, i));

		if (mx_code_choice_has_place(choice, &place))
			mx_code_choice_add(choice, place.function);
	}
	return sampled;
}

bool mx_code_choice_add_file(MxCodeChoice *choice, MxAnalysis *analysis, const char *name,
			     GError **error)
{
	MxPlaces *places = mx_places(analysis);

	choice->file = g_str_has_prefix(name, "./") ? name + 2 : name;
	if (!add_functions_in_file(analysis, mx_places_view(places), choice, error))
		return false;

	MxView *other = mx_places_other_view(places);

	return !other || add_functions_in_file(analysis, other, choice, error);
}
