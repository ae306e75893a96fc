/*
 * Makes Python frames the callers of the native frame of the evaluator that runs them. So they come
 * before what is inlined into that, and stacks that differ only in its pc share them.
 */
#pragma once

#include "collect/walk/cpython/python.h"

/** Whether the evaluator has called something in the native walk that has just been made. */
bool mx_py_is_evaluating(const MxPython *python);

/**
 * If that walk, with which @frames end, went past the start of a greenlet, ends it there. What lies
 * beyond on the C stack is another greenlet's.
 */
bool mx_py_cut_at_greenlet(MxPython *python, const MxPyThread *thread, MxFrames *frames);

/**
 * Adds the frames of @thread to @frames, which end in those of that walk. Unless it was @whole,
 * those that have no evaluator come last. Marks @thread as broken if evaluators are left over.
 */
void mx_py_interleave(MxPython *python, MxPyThread *thread, MxFrames *frames, bool whole);

/**
 * If greenlet's own code runs, drops the native frames beyond its innermost, since it may be
 * replacing them with another greenlet's.
 */
bool mx_py_cut_at_switch(MxPython *python, MxFrames *frames);
