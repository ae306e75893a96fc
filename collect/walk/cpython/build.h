/* Tells from its file which CPython an object is. */
#pragma once

#include "collect/walk/cpython/layout.h"
#include "collect/walk/target/object.h"

/** The most bytes of a thread state, a frame or a code object that are read. */
#define MX_PY_MAX_STRUCT 512

typedef struct {
	MxPyLayout layout; /* with the published offsets filled in */
	char version[32];  /* "3.13.1 (free-threaded)" */
	uint64_t runtime;  /* the address of _PyRuntime */
	uint64_t evaluator, evaluator_size;
	size_t state_size, frame_size; /* up to the last field that a stop reads */
} MxPyBuild;

bool mx_py_is_interpreter(const MxMappedObject *object);

/** Fills @build for @object, which is loaded at @bias. Returns NULL, or why it is not known. */
const char *mx_py_build_find(MxPyBuild *build, const MxMappedObject *object, uint64_t bias);
