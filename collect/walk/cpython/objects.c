#include "collect/walk/cpython/objects.h"

#define MAX_STRING_LENGTH (1 << 14)
#define MAX_BYTES_LENGTH (1 << 24)
#define MAX_ITEMS (1 << 16)

#define TYPE_HAS_INLINE_VALUES (1 << 2)
#define TYPE_HAS_MANAGED_DICT (1 << 4)
/* The byte of inline values that is cleared once the attributes have moved to a dict. */
#define VALUES_VALID 3

uint64_t mx_py_member(MxPython *python, uint64_t object, int offset)
{
	return object ? mx_py_read(python, object + offset, MX_PY_HEAD) : 0;
}

bool mx_py_type_is(MxPython *python, uint64_t type, const char *name)
{
	size_t size = strlen(name) + 1;
	const uint8_t *own =
		mx_copies_get(python->copies, mx_py_member(python, type, MX_PY_TYPE_NAME), size);

	return own && !memcmp(own, name, size);
}

void mx_py_want_data(MxPython *python, uint64_t object)
{
	uint64_t body = object + mx_py_at(python, MX_PY_HEAD);

	mx_copies_want(python->copies, body + MX_PY_OBJECT_LENGTH, MX_WORD);
	mx_copies_want(python->copies, body + MX_PY_STRING_STATE, MX_WORD);
}

bool mx_py_string_data(MxPython *python, uint64_t string, MxPyData *data)
{
	enum {
		WIDTH = 7,
		COMPACT = 8,
		ASCII = 16
	};

	mx_py_want_data(python, string);

	uint64_t length = mx_py_member(python, string, MX_PY_OBJECT_LENGTH);
	uint64_t state = mx_py_member(python, string, MX_PY_STRING_STATE) >>
			 mx_py_at(python, MX_PY_STRING_KIND);

	data->width = state & WIDTH;
	data->size = (MIN(length, MAX_STRING_LENGTH) + 1) * data->width;
	if (state & COMPACT)
		data->address = string + mx_py_at(python, state & ASCII ? MX_PY_STRING_ASCII
									: MX_PY_STRING_WIDE);
	else
		data->address = mx_py_read(python, string, MX_PY_STRING_WIDE);
	return data->width == 1 || data->width == 2 || data->width == 4;
}

bool mx_py_bytes_data(MxPython *python, uint64_t bytes, MxPyData *data)
{
	uint64_t length = mx_py_member(python, bytes, MX_PY_OBJECT_LENGTH);

	*data = (MxPyData){ bytes + mx_py_at(python, MX_PY_HEAD) + MX_PY_BYTES_DATA, length + 1,
			    1 };
	return bytes && length <= MAX_BYTES_LENGTH;
}

char *mx_py_string(MxPython *python, uint64_t string)
{
	MxPyData data;
	const uint8_t *bytes = mx_py_string_data(python, string, &data)
				       ? mx_copies_get(python->copies, data.address, data.size)
				       : NULL;

	if (!bytes)
		return NULL;

	GString *text = g_string_sized_new(data.size);

	for (size_t at = 0; at + data.width < data.size; at += data.width) {
		gunichar character = 0;

		memcpy(&character, bytes + at, data.width);
		/* This is how Python keeps the bytes of a path that is not UTF-8. */
		if (character >= 0xdc80 && character <= 0xdcff)
			g_string_append_c(text, (char)character);
		else
			g_string_append_unichar(text, character && g_unichar_validate(character)
							      ? character
							      : 0xfffd);
	}
	return g_string_free(text, FALSE);
}

typedef struct {
	uint64_t address, count;
	size_t size; /* of one, which is the end of an MxPyItem */
} Entries;

static Entries find_entries(MxPython *python, uint64_t keys)
{
	struct {
		uint64_t references, slots, lookup, usable, count;
	} plain;
	struct {
		uint64_t references;
		uint8_t log_slots, log_index_bytes, has_only_strings;
		uint64_t usable, count;
	} compact;
	const uint8_t *bytes = mx_copies_get(python->copies, keys, sizeof(plain));

	if (!bytes)
		return (Entries){ 0 };
	if (python->build.layout.attributes == MX_PY_ATTRIBUTES_DICT) {
		memcpy(&plain, bytes, sizeof(plain));

		size_t width = plain.slots <= UINT8_MAX ? 1 : plain.slots <= UINT16_MAX ? 2 : 4;

		return (Entries){ keys + sizeof(plain) + plain.slots * width, plain.count,
				  sizeof(MxPyItem) };
	}
	memcpy(&compact, bytes, sizeof(compact));
	return (Entries){ keys + sizeof(compact) + (UINT64_C(1) << (compact.log_index_bytes & 63)),
			  compact.count,
			  sizeof(MxPyItem) - (compact.has_only_strings ? MX_WORD : 0) };
}

/* With @values, the keys are shared and the values are there. */
static GArray *read_items(MxPython *python, uint64_t keys, uint64_t values)
{
	Entries entries = find_entries(python, keys);
	GArray *items = g_array_new(FALSE, TRUE, sizeof(MxPyItem));
	const uint8_t *bytes = entries.count && entries.count <= MAX_ITEMS
				       ? mx_copies_get(python->copies, entries.address,
						       entries.count * entries.size)
				       : NULL;

	g_array_set_size(items, bytes ? entries.count : 0);
	for (guint i = 0; bytes && i < items->len; i++)
		memcpy(items->data + (i + 1) * sizeof(MxPyItem) - entries.size,
		       bytes + i * entries.size, entries.size);
	values += values ? mx_py_at(python, MX_PY_VALUES_ITEMS) : 0;
	for (guint i = 0; values && i < items->len; i++)
		mx_copies_want(python->copies, values + (uint64_t)i * MX_WORD, MX_WORD);
	for (guint i = 0; values && i < items->len; i++)
		g_array_index(items, MxPyItem, i).value =
			mx_copies_word(python->copies, values + (uint64_t)i * MX_WORD);
	return items;
}

GArray *mx_py_dict_items(MxPython *python, uint64_t dict)
{
	return read_items(python, mx_py_member(python, dict, MX_PY_DICT_KEYS),
			  mx_py_member(python, dict, MX_PY_DICT_VALUES));
}

static uint64_t find_item(MxPython *python, const GArray *items, const char *key)
{
	for (guint i = 0; i < items->len; i++)
		mx_py_want_data(python, g_array_index(items, MxPyItem, i).key);
	for (guint i = 0; i < items->len; i++) {
		const MxPyItem *item = &g_array_index(items, MxPyItem, i);
		g_autofree char *text =
			mx_py_member(python, item->key, MX_PY_OBJECT_LENGTH) == strlen(key)
				? mx_py_string(python, item->key)
				: NULL;

		if (!g_strcmp0(text, key))
			return item->value;
	}
	return 0;
}

uint64_t mx_py_dict_find(MxPython *python, uint64_t dict, const char *key)
{
	g_autoptr(GArray) items = mx_py_dict_items(python, dict);

	return find_item(python, items, key);
}

/* Where the attributes of @object are if it has no dict for them, or 0. */
static uint64_t find_values(MxPython *python, uint64_t object, uint64_t type)
{
	uint64_t slot = object - mx_py_at(python, MX_PY_MANAGED_DICT), word;

	switch (python->build.layout.attributes) {
	case MX_PY_ATTRIBUTES_APART:
		return mx_copies_word(python->copies, slot - MX_WORD);
	case MX_PY_ATTRIBUTES_TAGGED:
		word = mx_copies_word(python->copies, slot);
		return word & 1 ? word + 1 : 0;
	case MX_PY_ATTRIBUTES_INLINE:
		slot = object + mx_py_member(python, type, MX_PY_TYPE_SIZE);
		return mx_py_member(python, type, MX_PY_TYPE_FLAGS) & TYPE_HAS_INLINE_VALUES &&
				       (uint8_t)mx_copies_word(python->copies, slot + VALUES_VALID)
			       ? slot
			       : 0;
	default:
		return 0;
	}
}

uint64_t mx_py_attribute(MxPython *python, uint64_t object, const char *name)
{
	uint64_t type = mx_py_member(python, object, MX_PY_OBJECT_TYPE);
	int64_t offset = (int64_t)mx_py_member(python, type, MX_PY_TYPE_DICT_OFFSET);

	if (mx_py_at(python, MX_PY_MANAGED_DICT) &&
	    mx_py_member(python, type, MX_PY_TYPE_FLAGS) & TYPE_HAS_MANAGED_DICT) {
		uint64_t values = find_values(python, object, type);
		g_autoptr(GArray) items =
			values ? read_items(python, mx_py_read(python, type, MX_PY_TYPE_KEYS),
					    values)
			       : NULL;

		if (items)
			return find_item(python, items, name);
		offset = -(int64_t)mx_py_at(python, MX_PY_MANAGED_DICT);
	}
	return offset ? mx_py_dict_find(python, mx_copies_word(python->copies, object + offset),
					name)
		      : 0;
}
