/* Follows the Python frames of a stopped thread, mostly in memory that one read has brought. */
#pragma once

#include "collect/walk/cpython/python.h"

/** Has the memory that the frames of @thread are likely in read with the next copies. */
void mx_py_chain_want(MxPython *python, MxPyThread *thread, const MxSnapshot *snapshot);

/** Adds to @thread the frames from @top outwards, without their code. False if some are missing. */
bool mx_py_chain_read(MxPython *python, MxPyThread *thread, const MxSnapshot *snapshot,
		      uint64_t top);
