/* Numbers the recorded stacks that samples have. */
#pragma once

#include "display/web/state.h"

/**
 * Keeps from mx_request_stacks() those that the shell's selection leaves out in every view, so
 * that a file does not give them away.
 */
bool mx_stacks_narrow(MxWeb *web, GError **error);

/** For each recorded stack, its index in mx_request_stacks(). Free with g_free(). */
uint32_t *mx_stacks_indexes(const MxRequest *request);
