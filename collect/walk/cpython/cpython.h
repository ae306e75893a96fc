/* Adds the Python frames of CPython to native stacks. */
#pragma once

#include "collect/walk/target/runtime.h"

extern const MxRuntimeType mx_runtime_cpython;
