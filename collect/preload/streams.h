/*
 * stdio reaches the kernel through tables of functions inside the C library, where preloading has
 * no effect. Tracing there sees every stream function, inline or not, and the real system calls.
 */
#pragma once

/** Points those tables to the library. */
void mx_streams_divert(void);
