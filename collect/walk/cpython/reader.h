/* Reads the Python frames of a thread that stands still, on whichever thread of mx holds it. */
#pragma once

#include "collect/walk/cpython/python.h"

/** One thread's frames at one instant. */
typedef struct {
	MxHeapFrames base;
	MxHeapReader *reader; /* a reference */
	pid_t tid;
	MxPyThread thread; /* without what it expects */
} MxPyFrames;

/** Gives @python its copies, tables and heap reader. */
void mx_py_reader_start(MxPython *python);

/** Frees those. Whoever still has the reader gets no more frames from it. */
void mx_py_reader_end(MxPython *python);

/** The process's walker, for this thread alone until mx_py_reader_unlock(); NULL once it ended. */
MxPython *mx_py_reader_lock(MxHeapReader *base);
void mx_py_reader_unlock(MxHeapReader *base);
