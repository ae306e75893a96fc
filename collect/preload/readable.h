/* Tells which memory can be read, without a fault and without changing errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Asks the kernel about the word at @address. */
bool mx_can_read(uintptr_t address);

/** The bytes of the thread's stack from @sp up; 0 if it runs on another, as a coroutine does. */
size_t mx_readable_stack(uintptr_t sp);

/** Whether the thread has jumped out of the call that had its frame at @frame. */
bool mx_frame_was_left(uintptr_t frame);
