/* Walks code that a compiler made ahead of time: by CFI, or failing that by its instructions. */
#pragma once

#include "collect/walk/target/target.h"
#include "collect/walk/unwind/walk.h"

MxWalkStep mx_native_step(MxTarget *target, MxWalk *walk);
