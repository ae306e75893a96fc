/* libunwind, kept from opening descriptors, taking the loader's lock and following bad pointers. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void mx_unwind_init(void);

/** Writes the return addresses outside the library, innermost first, and returns how many. */
size_t mx_unwind(uint64_t *callers, size_t room, bool *is_cut);

/** Whether @callers lead into code that a JVM has made. */
bool mx_unwind_meets_java(const uint64_t *callers, size_t depth);

/** Whether the call at hand is libunwind's, or that of a signal handler that has cut into it. */
bool mx_unwind_is_running(void);

/** False once a signal handler of this thread has jumped out of mx_unwind(). */
bool mx_unwind_is_usable(void);

/** Tells of a mutex that is about to be locked, and returns whether it is libunwind's. */
bool mx_unwind_notice_mutex(pthread_mutex_t *mutex);

/** In the child of a fork, frees libunwind's mutexes from the threads that are left behind. */
void mx_unwind_recover(void);
