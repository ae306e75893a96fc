/*
 * Traces the calls of allocators that preloading does not catch: their own operator new and other
 * entry points, RTLD_DEEPBIND, and dlsym() on their handle. Exporting those names would mislead
 * programs that test for them, and could not tell two allocators apart. So each allocator's own
 * symbols are made to lead to thunks.
 */
#pragma once

/** Does that for the objects that have been loaded since the last call. */
void mx_allocators_divert(void);
