/* Reads what the threading module calls a thread. */

#include "collect/walk/cpython/objects.h"

static uint64_t find_table(MxPython *python)
{
	uint64_t modules = mx_py_read(python, python->interpreter, MX_PY_INTERPRETER_MODULES);

	return mx_py_attribute(python, mx_py_dict_find(python, modules, "threading"), "_active");
}

char *mx_py_thread_name(MxPython *python, uint64_t pointer)
{
	if (!python->thread_table)
		python->thread_table = find_table(python);

	g_autoptr(GArray) items = mx_py_dict_items(python, python->thread_table);

	for (guint i = 0; i < items->len; i++) {
		const MxPyItem *item = &g_array_index(items, MxPyItem, i);

		/* The key is the thread pointer, and an integer of that size is its own hash. */
		if (item->hash == pointer && item->value)
			return mx_py_string(python, mx_py_attribute(python, item->value, "_name"));
	}
	return NULL;
}
