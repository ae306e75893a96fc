/* Steps through the code of libraries whose CFI is not enough. */
#pragma once

#include "collect/walk/target/target.h"

/**
 * Before libgcc jumps to a handler, it copies that frame's registers and return address over its
 * own saved ones. Its variables still have the true address, after the CFA. They also point to the
 * copy's source, which in the last few instructions has the handler's address.
 */
void mx_libgcc_undo_raising(MxTarget *target, MxWalk *walk, const MxWalk *callee);

/**
 * OpenSSL's SHA-2 moves its stack pointer as it goes, and keeps the first one just below. Each move
 * leaves a copy of that behind.
 */
MxWalkStep mx_openssl_step_without_red_zone(MxTarget *target, MxWalk *walk, const MxWalk *callee,
					    const MxCfiRule *rule);
