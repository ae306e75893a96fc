#include "collect/walk/cpython/layout.h"

/* clang-format off */

#define STATE(thread, serial) \
	[MX_PY_STATE_NEXT] = 8, [MX_PY_STATE_INTERPRETER] = 16, \
	[MX_PY_STATE_THREAD] = (thread), [MX_PY_STATE_SERIAL] = (serial)

#define GIL(offset, mask) [MX_PY_STATE_GIL] = (offset), [MX_PY_STATE_GIL_MASK] = (mask)

#define OBJECTS(head, kind, ascii, wide, keys) \
	[MX_PY_HEAD] = (head), [MX_PY_STRING_KIND] = (kind), [MX_PY_STRING_ASCII] = (ascii), \
	[MX_PY_STRING_WIDE] = (wide), [MX_PY_TYPE_KEYS] = (keys)

#define CODE(size, name, file, first_line, lines) \
	[MX_PY_CODE_SIZE] = (size), [MX_PY_CODE_NAME] = (name), [MX_PY_CODE_FILE] = (file), \
	[MX_PY_CODE_FIRST_LINE] = (first_line), [MX_PY_CODE_LINES] = (lines)

#define FRAME(caller, code, instruction, owner) \
	[MX_PY_FRAME_CALLER] = (caller), [MX_PY_FRAME_CODE] = (code), \
	[MX_PY_FRAME_INSTRUCTION] = (instruction), [MX_PY_FRAME_OWNER] = (owner)

#define RUNTIME(interpreters, next, states, modules) \
	[MX_PY_INTERPRETERS] = (interpreters), [MX_PY_INTERPRETER_NEXT] = (next), \
	[MX_PY_INTERPRETER_STATES] = (states), [MX_PY_INTERPRETER_MODULES] = (modules)

#define UNTIL_3_10 \
	STATE(176, 256), [MX_PY_STATE_FRAME] = 24, \
	[MX_PY_FRAME_GLOBALS] = 48, [MX_PY_FRAME_VALUES] = 64, \
	CODE(176, 112, 104, 40, 120), \
	[MX_PY_CODE_LOCAL_COUNT] = 28, [MX_PY_CODE_CELL_ARGUMENTS] = 96, \
	OBJECTS(16, 2, 48, 72, 0)

#define UNTIL_3_9 \
	UNTIL_3_10, FRAME(24, 32, 104, 0), [MX_PY_FRAME_INDEX_UNIT] = 1, \
	[MX_PY_FRAME_GENERATOR] = 96, [MX_PY_FRAME_LOCALS] = 360, \
	[MX_PY_FRAME_SAVED_TOP] = 72, [MX_PY_GENERATOR_RESUMER] = 88, \
	[MX_PY_FUNCTION_CODE] = 16, [MX_PY_FUNCTION_NAME] = 104, [MX_PY_GENERATOR_NAME] = 56

/* From 3.13 a row has only what the interpreter does not publish. */

#define FROM_3_13 \
	.runs = MX_PY_RUNS_SHIMMED, .lines = MX_PY_LINES_LOCATIONS, \
	.attributes = MX_PY_ATTRIBUTES_INLINE

#define WITH_GIL(keys) \
	OBJECTS(16, 2, 40, 56, keys), [MX_PY_CODE_SERIAL] = 92, [MX_PY_FRAME_RESUMER] = 24, \
	[MX_PY_FRAME_GLOBALS] = 24, [MX_PY_VALUES_ITEMS] = 8, [MX_PY_MANAGED_DICT] = 24

#define WITHOUT_GIL(kind, keys) \
	OBJECTS(32, kind, 56, 72, keys), [MX_PY_CODE_SERIAL] = 108, [MX_PY_FRAME_RESUMER] = 24, \
	[MX_PY_FRAME_GLOBALS] = 24, [MX_PY_VALUES_ITEMS] = 8, [MX_PY_MANAGED_DICT] = 8

#define PUBLISHED_STATE(next, interpreter, frame, thread) \
	[MX_PY_STATE_NEXT] = (next), [MX_PY_STATE_INTERPRETER] = (interpreter), \
	[MX_PY_STATE_FRAME] = (frame), [MX_PY_STATE_THREAD] = (thread)

#define PUBLISHED_3_13 \
	RUNTIME(5, 8, 9, 11), PUBLISHED_STATE(21, 22, 23, 24), [MX_PY_STATE_GIL] = 27, \
	FRAME(29, 30, 31, 33), CODE(43, 37, 35, 39, 38)

#define PUBLISHED_3_14 \
	RUNTIME(5, 8, 9, 12), PUBLISHED_STATE(24, 25, 26, 27), \
	FRAME(32, 33, 34, 36), [MX_PY_FRAME_COPY] = 38, \
	CODE(48, 42, 40, 44, 43), [MX_PY_CODE_COPIES] = 49

#define PUBLISHED_3_15 \
	RUNTIME(5, 8, 9, 12), PUBLISHED_STATE(24, 25, 26, 30), \
	[MX_PY_STATE_BOTTOM] = 27, [MX_PY_STATE_GIL] = 34, \
	FRAME(40, 41, 42, 44), [MX_PY_FRAME_COPY] = 46, \
	CODE(56, 50, 48, 52, 51), [MX_PY_CODE_COPIES] = 57, [MX_PY_TYPE_KEYS] = 67

const MxPyLayout mx_py_layouts[] = {
	{ .minor = 15, FROM_3_13, .published = { PUBLISHED_3_15 },
	  .at = { WITH_GIL(0), [MX_PY_STATE_SERIAL] = 248, GIL(0, 1) } },
	{ .minor = 15, .free_threaded = true, FROM_3_13, .published = { PUBLISHED_3_15 },
	  .at = { WITHOUT_GIL(8, 0), [MX_PY_STATE_SERIAL] = 248, GIL(0, 1) } },

	{ .minor = 14, FROM_3_13, .published = { PUBLISHED_3_14 },
	  .at = { WITH_GIL(880), [MX_PY_STATE_SERIAL] = 224, GIL(36, 1) } },
	{ .minor = 14, .free_threaded = true, FROM_3_13, .published = { PUBLISHED_3_14 },
	  .at = { WITHOUT_GIL(8, 896), [MX_PY_STATE_SERIAL] = 224, GIL(36, 1) } },

	{ .minor = 13, FROM_3_13, .published = { PUBLISHED_3_13 },
	  .at = { WITH_GIL(880), [MX_PY_STATE_SERIAL] = 224, GIL(0, 32) } },
	{ .minor = 13, .free_threaded = true, FROM_3_13, .published = { PUBLISHED_3_13 },
	  .at = { WITHOUT_GIL(2, 896), [MX_PY_STATE_SERIAL] = 224, GIL(0, 32) } },

	{ .minor = 12, .runs = MX_PY_RUNS_SHIMMED, .lines = MX_PY_LINES_LOCATIONS,
	  .attributes = MX_PY_ATTRIBUTES_TAGGED,
	  .at = { RUNTIME(40, 0, 72, 944), STATE(136, 224), GIL(24, 16),
		  [MX_PY_STATE_CFRAME] = 56, [MX_PY_STATE_ROOT_CFRAME] = 272,
		  [MX_PY_CFRAME_FRAME] = 0, [MX_PY_CFRAME_CALLER] = 8,
		  FRAME(8, 0, 56, 70), [MX_PY_FRAME_GLOBALS] = 24, [MX_PY_FRAME_RESUMER] = 24,
		  CODE(192, 128, 112, 68, 136), [MX_PY_CODE_SERIAL] = 92,
		  OBJECTS(16, 2, 40, 56, 880), [MX_PY_MANAGED_DICT] = 24 } },

	{ .minor = 11, .runs = MX_PY_RUNS_FLAGGED, .lines = MX_PY_LINES_LOCATIONS,
	  .attributes = MX_PY_ATTRIBUTES_APART,
	  .at = { RUNTIME(40, 0, 16, 888), [MX_PY_GIL_HOLDER] = 576, STATE(152, 240),
		  [MX_PY_STATE_CFRAME] = 56, [MX_PY_STATE_ROOT_CFRAME] = 336,
		  [MX_PY_CFRAME_FRAME] = 8, [MX_PY_CFRAME_CALLER] = 16,
		  FRAME(48, 32, 56, 69), [MX_PY_FRAME_GLOBALS] = 8, [MX_PY_FRAME_IS_ENTRY] = 68,
		  [MX_PY_FRAME_RESUMER] = 24, CODE(184, 128, 112, 72, 136),
		  OBJECTS(16, 2, 48, 72, 872), [MX_PY_MANAGED_DICT] = 24 } },

	{ .minor = 10, .marker = "PyIter_Send", .lines = MX_PY_LINES_RANGES,
	  .at = { RUNTIME(32, 0, 8, 856), [MX_PY_GIL_HOLDER] = 568, UNTIL_3_10,
		  FRAME(24, 32, 96, 0), [MX_PY_FRAME_INDEX_UNIT] = 2,
		  [MX_PY_FRAME_GENERATOR] = 88, [MX_PY_FRAME_LOCALS] = 352,
		  [MX_PY_FRAME_SAVED_TOP] = 80, [MX_PY_GENERATOR_RESUMER] = 80,
		  [MX_PY_FUNCTION_CODE] = 48, [MX_PY_FUNCTION_NAME] = 40,
		  [MX_PY_GENERATOR_NAME] = 48 } },

	{ .minor = 9, .marker = "PyCMethod_New",
	  .at = { RUNTIME(32, 0, 8, 856), [MX_PY_GIL_HOLDER] = 568, UNTIL_3_9 } },

	{ .minor = 8, .marker = "PyCode_NewWithPosOnlyArgs",
	  .at = { RUNTIME(32, 0, 8, 56), [MX_PY_GIL_HOLDER] = 1368, UNTIL_3_9 } },

	{ 0 },
};

/* clang-format on */
