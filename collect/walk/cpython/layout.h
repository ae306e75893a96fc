/* Where each version of CPython keeps what mx reads. Nothing else knows version numbers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/** Offsets in bytes, unless said otherwise. One that a version lacks is 0. */
typedef enum {
	/* _PyRuntime */
	MX_PY_INTERPRETERS,
	MX_PY_GIL_HOLDER,
	/* PyInterpreterState */
	MX_PY_INTERPRETER_NEXT,
	MX_PY_INTERPRETER_STATES,
	MX_PY_INTERPRETER_MODULES,
	/* PyThreadState */
	MX_PY_STATE_NEXT,
	MX_PY_STATE_INTERPRETER,
	MX_PY_STATE_THREAD,
	MX_PY_STATE_SERIAL,
	MX_PY_STATE_FRAME,
	MX_PY_STATE_CFRAME,
	MX_PY_STATE_BOTTOM, /* points to the empty frame below all others */
	MX_PY_STATE_GIL,
	MX_PY_STATE_GIL_MASK, /* of the bits there that say that the thread holds it */
	MX_PY_STATE_ROOT_CFRAME,
	/* _PyCFrame */
	MX_PY_CFRAME_FRAME,
	MX_PY_CFRAME_CALLER,
	/* PyFrameObject or _PyInterpreterFrame */
	MX_PY_FRAME_CALLER,
	MX_PY_FRAME_CODE,
	MX_PY_FRAME_GLOBALS,
	MX_PY_FRAME_INSTRUCTION,
	MX_PY_FRAME_INDEX_UNIT, /* in bytes, if that is an index and not a pointer */
	MX_PY_FRAME_OWNER,
	MX_PY_FRAME_IS_ENTRY,
	MX_PY_FRAME_COPY, /* which thread's copy of the bytecode it runs */
	MX_PY_FRAME_VALUES,
	MX_PY_FRAME_GENERATOR,
	MX_PY_FRAME_LOCALS,
	MX_PY_FRAME_SAVED_TOP, /* of its values: 0 or -1 while it runs, unless it is traced */
	/* gi_exc_state.previous_item, which is NULL unless an evaluator runs the generator */
	MX_PY_GENERATOR_RESUMER,
	MX_PY_FRAME_RESUMER, /* how far that is before a frame that is part of its generator */
	/* PyCodeObject */
	MX_PY_CODE_SIZE, /* its type's tp_basicsize */
	MX_PY_CODE_NAME, /* the qualified one, if it has that */
	MX_PY_CODE_FILE,
	MX_PY_CODE_FIRST_LINE,
	MX_PY_CODE_LINES,
	MX_PY_CODE_SERIAL,
	MX_PY_CODE_COPIES,
	MX_PY_CODE_LOCAL_COUNT,
	MX_PY_CODE_CELL_ARGUMENTS,
	/* Where qualified names are while code has none */
	MX_PY_FUNCTION_CODE,
	MX_PY_FUNCTION_NAME,
	MX_PY_GENERATOR_NAME,
	/* Other objects */
	MX_PY_HEAD,         /* the size of PyObject */
	MX_PY_STRING_KIND,  /* the bit of the state at which its kind starts */
	MX_PY_STRING_ASCII, /* where its characters are */
	MX_PY_STRING_WIDE,
	MX_PY_TYPE_KEYS,
	MX_PY_VALUES_ITEMS,
	MX_PY_MANAGED_DICT, /* how far it is before the object */
	MX_PY_FIELDS,
} MxPyField;

/** How the frames that one call of the evaluator runs are told from those of its caller. */
typedef enum {
	MX_PY_RUNS_SINGLE,  /* it runs one */
	MX_PY_RUNS_FLAGGED, /* the first is flagged, and it has a _PyCFrame on the C stack */
	MX_PY_RUNS_SHIMMED, /* it puts a frame without code on the C stack */
} MxPyRuns;

typedef enum {
	MX_PY_LINES_STEPS,     /* co_lnotab */
	MX_PY_LINES_RANGES,    /* pairs of a length and a step */
	MX_PY_LINES_LOCATIONS, /* entries of varied length */
} MxPyLines;

/** Where an instance has its attributes. */
typedef enum {
	MX_PY_ATTRIBUTES_DICT,   /* in a dict, whose keys all have their hashes */
	MX_PY_ATTRIBUTES_APART,  /* a pointer to values comes before that to the dict */
	MX_PY_ATTRIBUTES_TAGGED, /* one pointer is to either */
	MX_PY_ATTRIBUTES_INLINE, /* values follow the instance */
} MxPyAttributes;

typedef struct {
	unsigned minor;
	bool free_threaded;
	const char *marker; /* without Py_Version: a symbol that came with this version */
	MxPyRuns runs;
	MxPyLines lines;
	MxPyAttributes attributes;
	uint16_t at[MX_PY_FIELDS];
	uint8_t published[MX_PY_FIELDS]; /* the word of _Py_DebugOffsets that overrides it, or 0 */
} MxPyLayout;

/** Newest first. A row without a minor version ends it. */
extern const MxPyLayout mx_py_layouts[];
