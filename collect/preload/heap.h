#pragma once

#include "collect/preload/signatures.h"

/** Calls @function and reports what that does to the heap. @arguments are a 0 and five more. */
uintptr_t mx_heap_call(uintptr_t function, const MxSignature *signature,
		       const uintptr_t *arguments);
