/* What a C library keeps at a thread's pointer. */
#pragma once

#include <stddef.h>

/** Where musl and glibc have the thread's id. */
static const size_t mx_thread_block_tids[] = { 48, 720 };
