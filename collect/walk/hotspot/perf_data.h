/* The counters that the JVM keeps for jstat. */
#pragma once

#include "collect/walk/hotspot/structs.h"

/** The address of the 64-bit counter @name; 0 if there is none, as under -XX:-UsePerfData. */
uint64_t mx_perf_data_find(const MxVmStructs *structs, const char *name);
