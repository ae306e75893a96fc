#include "display/commands/lookup.h"

#include <string.h>

#include "display/model/suggest.h"
#include "display/query/align.h"
#include "display/query/scan.h"
#include "display/query/visibility.h"

#define MAX_LISTED 8

static GArray *functions_of(const MxView *view)
{
	return g_array_append_vals(mx_view_functions(view), &(uint32_t){ MX_FUNCTION_TOTAL }, 1);
}

static void fail_unknown(MxCall *call, const char *name, const MxView *view, GError **error)
{
	g_autoptr(GArray) functions = functions_of(view);
	MxAnalysis *analysis = call->analysis;
	MxNameForm form = strchr(name, '(') ? MX_NAME_LONG : MX_NAME_SHORT;
	MxSuggestions suggestions = { .word = name };

	for (guint i = 0; i < functions->len; i++)
		mx_suggestions_offer(&suggestions,
				     mx_function_name(analysis->profile->catalog,
						      g_array_index(functions, uint32_t, i), form));
	mx_call_fail(call, name, error, "no sampled function is called '%s' in the %s view", name,
		     mx_view_mode_names[analysis->mode]);
	mx_suggestions_append(&suggestions, error);
}

static GArray *find_in(MxAnalysis *analysis, const MxView *view, const char *name)
{
	g_autoptr(GArray) functions = functions_of(view);
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	GArray *found = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	for (guint i = 0; i < functions->len; i++) {
		uint32_t function = g_array_index(functions, uint32_t, i);

		if (!mx_analysis_is_called(analysis, function, name))
			continue;
		function = mx_align_function(analysis, function);
		if (g_hash_table_add(seen, GUINT_TO_POINTER(function)))
			g_array_append_val(found, function);
	}
	return found;
}

static void map_stacks(G_GNUC_UNUSED const MxThread *thread, const MxSample *samples, size_t count,
		       void *view, GError **failure)
{
	for (size_t i = 0; i < count && !*failure; i++)
		mx_view_map(view, samples[i].stack, failure);
}

/* The order in the analysis's own view depends on what earlier reports selected. */
static bool put_in_order(MxAnalysis *analysis, const char *name, GArray **found, GError **error)
{
	MxView *view = mx_visibility_new_view(analysis, analysis->mode);
	bool filled = mx_scan_all(analysis, NULL, map_stacks, view, error);

	if (filled) {
		g_array_unref(*found);
		*found = find_in(analysis, view, name);
	}
	mx_view_free(view);
	return filled;
}

GArray *mx_call_find_functions(MxCall *call, const char *name, const char *choice, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	MxView *view = mx_analysis_complete_view(analysis, analysis->mode, error);

	if (!view)
		return NULL;

	g_autoptr(GArray) found = find_in(analysis, view, name);
	guint64 number;

	if (!found->len) {
		fail_unknown(call, name, view, error);
		return NULL;
	}
	if (!choice)
		return g_steal_pointer(&found);
	if (found->len > 1 && !put_in_order(analysis, name, &found, error))
		return NULL;
	if (!g_ascii_string_to_unsigned(choice, 10, 1, found->len, &number, NULL)) {
		mx_call_fail(call, choice, error, "expected a number from 1 to %u", found->len);
		return NULL;
	}
	g_array_remove_range(found, 0, number - 1);
	return g_array_set_size(g_steal_pointer(&found), 1);
}

bool mx_call_find_function(MxCall *call, const char *name, const char *choice, uint32_t *function,
			   GError **error)
{
	g_autoptr(GArray) found = mx_call_find_functions(call, name, choice, error);

	if (!found)
		return false;
	*function = g_array_index(found, uint32_t, 0);
	if (found->len == 1)
		return true;
	if (!put_in_order(call->analysis, name, &found, error))
		return false;

	MxCatalog *catalog = call->analysis->profile->catalog;
	g_autoptr(GString) list = g_string_new(NULL);

	for (guint i = 0; i < MIN(found->len, MAX_LISTED); i++) {
		uint32_t each = g_array_index(found, uint32_t, i);
		const char *file = mx_function(catalog, each)->symbol
					   ? mx_function_source_file(catalog, each)
					   : "";
		const MxObject *object = mx_object(catalog, mx_function(catalog, each)->object);

		g_string_append_printf(list, "%s%u for %s in %s", i ? ", " : "", i + 1,
				       mx_function_name(catalog, each, MX_NAME_LONG), object->name);
		if (*file)
			g_string_append_printf(list, " (%s)", file);
	}
	return mx_call_fail(call, name, error, "%u functions are called '%s'; add %s%s", found->len,
			    name, list->str, found->len > MAX_LISTED ? ", ..." : "");
}

bool mx_call_find_experiment(const MxCall *call, uint32_t *number, GError **error)
{
	guint count = call->analysis->profile->experiments->len;
	const char *text = call->arguments[0];
	guint64 parsed = 0;

	if (text && g_ascii_strcasecmp(text, "all") &&
	    !g_ascii_string_to_unsigned(text, 10, 1, MAX(count, 1), &parsed, NULL))
		return mx_fail(error, MX_ERROR_USAGE,
			       "expected all, or an experiment's number from 1 to %u", count);
	*number = parsed;
	return true;
}
