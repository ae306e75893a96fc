/* Walks the Java frames of HotSpot 8 and later, from the tables that the JVM exports. */
#pragma once

#include "collect/walk/target/runtime.h"

extern const MxRuntimeType mx_runtime_hotspot;
