/*
 * The state of the walker of one CPython process, as its parts share it. Frames are read on any
 * thread, so all that reads the process needs the lock of reader.h.
 */
#pragma once

#include "collect/walk/cpython/build.h"
#include "collect/walk/cpython/copies.h"
#include "collect/walk/target/target.h"

typedef struct MxPyCode MxPyCode;
typedef struct MxPySeenFrames MxPySeenFrames;

typedef struct {
	MxRuntimeWalker walker;
	MxTarget *target;
	MxPyBuild build;
	MxMemory memory;     /* as the target's, which belongs to the recorder's thread */
	MxCopies *copies;    /* left empty, which saves a thread that waits the time to do that */
	GHashTable *threads; /* MxPyThread by tid */

	uint64_t interpreter; /* the main one */
	GHashTable *states;   /* the thread state last seen with each thread pointer */
	GHashTable *codes;    /* MxPyCode by address */
	uint64_t code_type;
	MxPySeenFrames *seen;  /* for frames in the heap, or NULL */
	uint64_t thread_table; /* threading._active */

	uint32_t code_id;         /* in the jitmap; 0 until a frame needs it */
	uint64_t evaluator_frame; /* its size on the C stack */
	uint64_t pass;            /* counts the checks of stacks' code */
	uint64_t held, incomplete, unheld;
} MxPython;

typedef struct {
	uint64_t address;
	uint64_t code_address, globals;
	MxPyCode *code; /* holds a reference; NULL if it can't be read */
	bool assumed;   /* that @code was still at its address */
	uint64_t instruction;
	uint32_t copy;
	int32_t position; /* in bytes of bytecode, or -1 */
	/* For the outermost frame of a call of the evaluator: an address in its native frame. */
	uint64_t anchor;
	/* It has no evaluator: throw() has linked it on the way to the generator that it awaits. */
	bool is_passed;
} MxPyFrame;

typedef struct {
	uint64_t pointer;     /* its thread pointer, which is what Python knows it by */
	uint64_t state;       /* in the main interpreter, or 0 */
	uint64_t searched;    /* no other state with a serial number up to this is its own */
	GHashTable *expected; /* the pieces of memory that its frames were in lately */

	/* What the last read found. */
	bool has_gil;
	bool broken;    /* the outer frames are missing */
	GArray *frames; /* MxPyFrame, innermost first */
} MxPyThread;

static inline size_t mx_py_at(const MxPython *python, MxPyField field)
{
	return python->build.layout.at[field];
}

/** The word that is @field of the struct at @address, through the copies; or 0. */
static inline uint64_t mx_py_read(MxPython *python, uint64_t address, MxPyField field)
{
	return address ? mx_copies_word(python->copies, address + mx_py_at(python, field)) : 0;
}

/** The word that is @field of a struct that has been copied to @bytes. */
static inline uint64_t mx_py_word(const MxPython *python, const uint8_t *bytes, MxPyField field)
{
	uint64_t word;

	memcpy(&word, bytes + mx_py_at(python, field), sizeof(word));
	return word;
}

static inline int32_t mx_py_int(const MxPython *python, const uint8_t *bytes, MxPyField field)
{
	int32_t number;

	memcpy(&number, bytes + mx_py_at(python, field), sizeof(number));
	return number;
}

static inline bool mx_py_is_evaluator(const MxPython *python, uint64_t address)
{
	return address - python->build.evaluator < python->build.evaluator_size;
}

static inline MxPyFrame *mx_py_frame(const MxPyThread *thread, size_t index)
{
	return &g_array_index(thread->frames, MxPyFrame, index);
}
