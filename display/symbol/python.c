#include "display/symbol/python.h"

#include <string.h>

/* Paths that are alike for more parts than this are shown whole. */
#define MAX_PARTS 16

/* The methods that have one name and one file. */
typedef struct {
	const MxMethodRecord *first;
	bool has_namesakes;
	const char *shown; /* the end of the path */
	bool is_unique;
} Family;

static void show_more(Family *family, int parts)
{
	const char *path = family->first->file;
	const char *slash =
		family->shown > path ? memrchr(path, '/', family->shown - path - 1) : NULL;

	family->shown = slash && parts <= MAX_PARTS ? slash + 1 : path;
}

/* Returns whether any are still alike. */
static bool tell_apart(GHashTable *families, int parts)
{
	g_autoptr(GHashTable) rivals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GList) all = g_hash_table_get_values(families);
	bool alike = false;

	for (GList *each = all; each; each = each->next) {
		Family *family = each->data;

		if (family->is_unique)
			continue;
		show_more(family, parts);

		char *key = g_strjoin("\n", family->first->name, family->shown, NULL);
		Family *rival = g_hash_table_lookup(rivals, key);

		family->is_unique = !rival;
		if (rival)
			rival->is_unique = false;
		alike |= rival != NULL;
		g_hash_table_insert(rivals, key, family);
	}
	return alike;
}

static Family *join_family(GHashTable *families, const MxMethodRecord *method)
{
	g_autofree char *key = g_strjoin("\n", method->name, method->file, NULL);
	Family *family = g_hash_table_lookup(families, key);

	if (!family) {
		family = g_new(Family, 1);
		*family = (Family){ .first = method, .shown = strchr(method->file, '\0') };
		g_hash_table_insert(families, g_steal_pointer(&key), family);
	}
	family->has_namesakes |= !g_str_equal(family->first->signature, method->signature);
	return family;
}

GPtrArray *mx_python_long_names(const GPtrArray *methods)
{
	g_autoptr(GHashTable) families =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GPtrArray) own = g_ptr_array_new();
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	for (guint i = 0; i < methods->len; i++)
		g_ptr_array_add(own, join_family(families, methods->pdata[i]));
	for (int parts = 1; tell_apart(families, parts) && parts <= MAX_PARTS;)
		parts++;
	for (guint i = 0; i < methods->len; i++) {
		const MxMethodRecord *method = methods->pdata[i];
		const Family *family = own->pdata[i];

		g_ptr_array_add(names, g_strconcat(method->name, " (", family->shown,
						   family->has_namesakes ? ":" : "",
						   family->has_namesakes ? method->signature : "",
						   ")", NULL));
	}
	return names;
}

char *mx_python_full_name(const MxMethodRecord *method)
{
	return g_strdup_printf("%s (%s:%s)", method->name, method->file, method->signature);
}
