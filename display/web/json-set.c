#include "display/web/json-set.h"

MxJsonSet mx_json_set_new(void)
{
	return (MxJsonSet){ json_array(), g_ptr_array_new_with_free_func(free),
			    g_hash_table_new(g_str_hash, g_str_equal) };
}

guint mx_json_set_add(MxJsonSet *set, json_t *value)
{
	json_auto_t *owned = value;
	char *text = json_dumps(owned, JSON_COMPACT | JSON_ENCODE_ANY);
	void *index;

	if (g_hash_table_lookup_extended(set->indexes, text, NULL, &index)) {
		free(text);
		return GPOINTER_TO_UINT(index);
	}
	g_hash_table_insert(set->indexes, text, GUINT_TO_POINTER(set->texts->len));
	json_array_append(set->values, owned);
	g_ptr_array_add(set->texts, text);
	return set->texts->len - 1;
}

void mx_json_set_print(const MxJsonSet *set, guint first, GString *text)
{
	for (guint i = first; i < set->texts->len; i++)
		g_string_append_c(g_string_append(text, set->texts->pdata[i]), ',');
}

void mx_json_set_truncate(MxJsonSet *set, guint count)
{
	for (guint i = set->texts->len; i-- > count;) {
		g_hash_table_remove(set->indexes, set->texts->pdata[i]);
		g_ptr_array_remove_index(set->texts, i);
		json_array_remove(set->values, i);
	}
}

void mx_json_set_clear(MxJsonSet *set)
{
	json_decref(set->values);
	g_hash_table_unref(set->indexes);
	g_ptr_array_unref(set->texts);
}
