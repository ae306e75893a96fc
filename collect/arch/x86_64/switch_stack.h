#pragma once

/** Calls @function on the stack that ends at @end. Unwinding leads from there back to this one. */
void mx_call_on_stack(void *argument, void (*function)(void *argument), void *end);
