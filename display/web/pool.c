#include "display/web/pool.h"

MxPool mx_pool_start(void)
{
	return (MxPool){ json_array(), g_ptr_array_new_with_free_func(free),
			 g_hash_table_new(g_str_hash, g_str_equal) };
}

guint mx_pool_add(MxPool *pool, json_t *value)
{
	json_auto_t *owned = value;
	char *text = json_dumps(owned, JSON_COMPACT);
	void *index;

	if (g_hash_table_lookup_extended(pool->indexes, text, NULL, &index)) {
		free(text);
		return GPOINTER_TO_UINT(index);
	}
	g_hash_table_insert(pool->indexes, text, GUINT_TO_POINTER(pool->texts->len));
	json_array_append(pool->values, owned);
	g_ptr_array_add(pool->texts, text);
	return pool->texts->len - 1;
}

void mx_pool_spell(const MxPool *pool, guint first, GString *text)
{
	for (guint i = first; i < pool->texts->len; i++)
		g_string_append_c(g_string_append(text, pool->texts->pdata[i]), ',');
}

void mx_pool_cut(MxPool *pool, guint count)
{
	for (guint i = pool->texts->len; i-- > count;) {
		g_hash_table_remove(pool->indexes, pool->texts->pdata[i]);
		g_ptr_array_remove_index(pool->texts, i);
		json_array_remove(pool->values, i);
	}
}

void mx_pool_clear(MxPool *pool)
{
	json_decref(pool->values);
	g_hash_table_unref(pool->indexes);
	g_ptr_array_unref(pool->texts);
}
