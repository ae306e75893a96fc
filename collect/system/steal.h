/* Steal: the time for which a hypervisor runs something else in place of a busy CPU. */
#pragma once

#include <stdint.h>

/** The machine's counts, as last read. Starts as zeros. */
typedef struct {
	int64_t busy, stolen;
} MxSteal;

/** The part of the CPUs' work that was stolen since the last call. */
double mx_steal_update(MxSteal *steal);

/** By how much the CPU clock of a thread that is running can be behind, when others read it. */
int64_t mx_steal_clock_lag(void);
