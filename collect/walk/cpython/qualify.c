#include "collect/walk/cpython/qualify.h"

#include "collect/walk/cpython/objects.h"

#define MAX_VALUES 12
#define MAX_CELLS 8
#define MAX_CLASSES 16

#define TYPE_IS_ON_HEAP (1 << 9)
#define TYPE_IS_METATYPE (UINT64_C(1) << 31)

static bool runs(MxPython *python, uint64_t function, uint64_t code)
{
	return function % MX_WORD == 0 &&
	       mx_py_read(python, function, MX_PY_FUNCTION_CODE) == code &&
	       mx_py_type_is(python, mx_py_member(python, function, MX_PY_OBJECT_TYPE), "function");
}

/* Methods of all kinds start with their function, and a property with its getter and setter. */
static uint64_t function_in(MxPython *python, uint64_t object, uint64_t code)
{
	if (runs(python, object, code))
		return object;
	for (int i = 0; i < 2; i++) {
		uint64_t inner = mx_py_member(python, object, i * (int)MX_WORD);

		if (runs(python, inner, code))
			return inner;
	}
	return 0;
}

/* Has what function_in() first looks at read with the next copies. */
static void want_function(MxPython *python, uint64_t object)
{
	uint64_t body = object + mx_py_at(python, MX_PY_HEAD);

	mx_copies_want(python->copies, object + mx_py_at(python, MX_PY_FUNCTION_CODE), MX_WORD);
	mx_copies_want(python->copies, body, MX_WORD);
	mx_copies_want(python->copies, body + MX_WORD, MX_WORD);
}

/* What Python code calls stays on its stack of values until it returns. */
static uint64_t search_caller(MxPython *python, const MxPyFrame *caller, uint64_t code)
{
	uint64_t stack = mx_py_read(python, caller->address, MX_PY_FRAME_VALUES), function = 0;
	const uint8_t *bytes = mx_copies_get(python->copies, stack, (size_t)MAX_VALUES * MX_WORD);
	uint64_t values[MAX_VALUES] = { 0 };

	if (bytes)
		memcpy(values, bytes, sizeof(values));
	for (int i = 0; i < MAX_VALUES; i++)
		want_function(python, values[i]);
	for (int i = 0; !function && i < MAX_VALUES; i++)
		function = function_in(python, values[i], code);
	return function;
}

static uint64_t first_argument(MxPython *python, const MxPyFrame *frame)
{
	uint64_t locals = frame->address + mx_py_at(python, MX_PY_FRAME_LOCALS);
	uint64_t argument = mx_copies_word(python->copies, locals);

	if (argument)
		return argument;

	/* One that an inner function uses has moved to a cell. */
	uint64_t sources = mx_py_read(python, frame->code_address, MX_PY_CODE_CELL_ARGUMENTS);
	uint64_t count = (uint32_t)mx_py_read(python, frame->code_address, MX_PY_CODE_LOCAL_COUNT);

	for (uint64_t i = 0; sources && i < MAX_CELLS; i++)
		if (!mx_copies_word(python->copies, sources + i * MX_WORD))
			return mx_py_member(
				python,
				mx_copies_word(python->copies, locals + (count + i) * MX_WORD), 0);
	return 0;
}

static uint64_t search_class(MxPython *python, uint64_t class, uint64_t name, uint64_t code)
{
	if (!(mx_py_member(python, class, MX_PY_TYPE_FLAGS) & TYPE_IS_ON_HEAP))
		return 0;

	g_autoptr(GArray) items =
		mx_py_dict_items(python, mx_py_member(python, class, MX_PY_TYPE_DICT));

	/* Both names are interned. */
	for (guint i = 0; i < items->len; i++)
		if (g_array_index(items, MxPyItem, i).key == name)
			return function_in(python, g_array_index(items, MxPyItem, i).value, code);
	return 0;
}

static uint64_t search_classes(MxPython *python, uint64_t class, uint64_t name, uint64_t code)
{
	uint64_t order = mx_py_member(python, class, MX_PY_TYPE_MRO), function = 0;
	int count = (int)MIN(mx_py_member(python, order, MX_PY_OBJECT_LENGTH), MAX_CLASSES);

	for (int i = 0; !function && i < count; i++)
		function = search_class(
			python, mx_py_member(python, order, MX_PY_TUPLE_ITEMS + i * (int)MX_WORD),
			name, code);
	return function;
}

static uint64_t search_receiver(MxPython *python, const MxPyFrame *frame, uint64_t name)
{
	uint64_t receiver = first_argument(python, frame);
	uint64_t class = mx_py_member(python, receiver, MX_PY_OBJECT_TYPE);
	uint64_t function = search_classes(python, class, name, frame->code_address);

	if (!function && mx_py_member(python, class, MX_PY_TYPE_FLAGS) & TYPE_IS_METATYPE)
		return search_classes(python, receiver, name, frame->code_address);
	return function;
}

static uint64_t find_name(MxPython *python, const MxPyThread *thread, size_t index, uint64_t name)
{
	const MxPyFrame *frame = mx_py_frame(thread, index);
	uint64_t generator = mx_py_read(python, frame->address, MX_PY_FRAME_GENERATOR);
	uint64_t function = 0;

	if (generator)
		return mx_py_read(python, generator, MX_PY_GENERATOR_NAME);
	if (index + 1 < thread->frames->len)
		function = search_caller(python, frame + 1, frame->code_address);
	return mx_py_read(python, function ?: search_receiver(python, frame, name),
			  MX_PY_FUNCTION_NAME);
}

void mx_py_qualify(MxPython *python, const MxPyThread *thread, size_t index, uint64_t string,
		   char **name)
{
	if (g_str_equal(*name, "<module>"))
		return;

	g_autofree char *qualified = mx_py_string(python, find_name(python, thread, index, string));
	g_autofree char *ending = g_strconcat(".", *name, NULL);

	/* functools.wraps gives a wrapper the name of what it wraps. */
	if (qualified && g_str_has_suffix(qualified, ending)) {
		g_free(*name);
		*name = g_steal_pointer(&qualified);
	}
}
