#include "display/model/thread-names.h"

#define LISTED_NAMES 4

static MxThreadName *name_at(const MxThread *thread, guint position)
{
	return &g_array_index(thread->names, MxThreadName, position);
}

void mx_thread_add_name(MxThread *thread, int64_t time, const char *text)
{
	if (!thread->names) {
		thread->names = g_array_new(FALSE, FALSE, sizeof(MxThreadName));
		g_array_append_vals(thread->names, &(MxThreadName){ MX_NEVER, thread->name, 0 }, 1);
	}
	/* The recorder may have estimated a time that it is told later. */
	while (thread->names->len > 1 && name_at(thread, thread->names->len - 1)->time >= time)
		g_array_set_size(thread->names, thread->names->len - 1);
	g_array_append_vals(thread->names, &(MxThreadName){ time, text, 0 }, 1);
}

void mx_thread_correct_name(MxThread *thread, const char *text)
{
	if (thread->names)
		name_at(thread, thread->names->len - 1)->text = text;
	else
		thread->name = text;
}

void mx_thread_finish_names(MxThread *thread, MxProfile *profile)
{
	if (!thread->names)
		return;

	g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GString) list = g_string_new(NULL);

	for (guint i = 0; i < thread->names->len; i++) {
		MxThreadName *name = name_at(thread, i);
		const MxThreadName *first = g_hash_table_lookup(firsts, name->text);
		guint known = g_hash_table_size(firsts);

		name->first = first ? first->first : i;
		if (first)
			continue;
		g_hash_table_insert(firsts, (char *)name->text, name);
		if (known <= LISTED_NAMES)
			g_string_append_printf(list, "%s%s", known ? ", " : "",
					       known < LISTED_NAMES ? name->text : "...");
	}
	thread->name = g_string_chunk_insert(profile->strings, list->str);
	if (g_hash_table_size(firsts) == 1)
		g_clear_pointer(&thread->names, g_array_unref);
}

uint32_t mx_thread_find_name(const MxThread *thread, int64_t time)
{
	return thread->names ? name_at(thread, mx_times_count_until(thread->names, time) - 1)->first
			     : 0;
}
