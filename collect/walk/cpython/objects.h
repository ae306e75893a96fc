/* Reads Python's strings, dicts and instances through the copies. Address 0 is no object. */
#pragma once

#include "collect/walk/cpython/python.h"

/* Offsets from the end of an object's head, which all versions share. */
enum {
	MX_PY_OBJECT_TYPE = -8,
	MX_PY_OBJECT_LENGTH = 0,
	MX_PY_TUPLE_ITEMS = 8,
	MX_PY_BYTES_DATA = 16,
	MX_PY_STRING_STATE = 16,
	MX_PY_DICT_KEYS = 16,
	MX_PY_DICT_VALUES = 24,
	MX_PY_TYPE_NAME = 8,
	MX_PY_TYPE_SIZE = 16,
	MX_PY_TYPE_FLAGS = 152,
	MX_PY_TYPE_DICT = 248,
	MX_PY_TYPE_DICT_OFFSET = 272,
	MX_PY_TYPE_MRO = 328,
};

/** Where the contents of a string or a bytes object are. */
typedef struct {
	uint64_t address;
	size_t size;  /* with the terminating zero */
	size_t width; /* of a character */
} MxPyData;

typedef struct {
	uint64_t hash; /* 0 if the dict does not keep it */
	uint64_t key, value;
} MxPyItem;

/** The word at @offset from the end of the head of @object. */
uint64_t mx_py_member(MxPython *python, uint64_t object, int offset);

/** Whether @type, whose name has fewer than 16 bytes, is called @name. */
bool mx_py_type_is(MxPython *python, uint64_t type, const char *name);

/** Has the part of a string or a bytes object that says where its data is read with the next. */
void mx_py_want_data(MxPython *python, uint64_t object);

bool mx_py_string_data(MxPython *python, uint64_t string, MxPyData *data);
bool mx_py_bytes_data(MxPython *python, uint64_t bytes, MxPyData *data);

/** The text of @string in UTF-8, or NULL. Free with g_free(). */
char *mx_py_string(MxPython *python, uint64_t string);

/** The MxPyItems of @dict; none if it can't be read. Free with g_array_unref(). */
GArray *mx_py_dict_items(MxPython *python, uint64_t dict);

/** The value for the ASCII string @key. */
uint64_t mx_py_dict_find(MxPython *python, uint64_t dict, const char *key);

/** The attribute that @object itself has under the ASCII @name. */
uint64_t mx_py_attribute(MxPython *python, uint64_t object, const char *name);

/** The name of the thread with this @pointer, or NULL if the module does not know it. Free with
 * g_free(). */
char *mx_py_thread_name(MxPython *python, uint64_t pointer);
