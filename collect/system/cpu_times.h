/* How the kernel accounts for the time of the machine's CPUs. */
#pragma once

#include "collect/system/proc.h"

/** Those of a CPU, in units that may be of several ticks. */
bool mx_cpu_tick_times(int cpu, MxTickTimes *ticks);

/** A hypervisor steals time from a busy CPU. These are the last counts, and start as zeros. */
typedef struct {
	int64_t busy, stolen;
} MxSteal;

/** The part of the CPUs' work that was stolen since the last call. */
double mx_steal_update(MxSteal *steal);

/** By how much the CPU clock of a thread that is running can be behind, when others read it. */
int64_t mx_cpu_clock_lag(void);

/** That of the children that mx has waited for. */
int64_t mx_cpu_time_of_children(void);
