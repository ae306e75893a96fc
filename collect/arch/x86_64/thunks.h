/* Entry points that differ only in their number, for functions of up to five integer arguments. */
#pragma once

#include <stdint.h>

#define MX_THUNKS 2048
#define MX_THUNK_BYTES 16

extern const char mx_thunks[MX_THUNKS][MX_THUNK_BYTES] __attribute__((visibility("hidden")));

/** Their user defines this. Thunk @number jumps here, so it returns to the thunk's caller. */
uintptr_t mx_thunk_enter(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e,
			 unsigned number);
