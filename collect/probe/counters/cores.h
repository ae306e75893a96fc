/* Intel's hybrid CPUs have a PMU for each kind of core, which refuses events on other CPUs. */
#pragma once

#include "collect/probe/counters/counter.h"

#define MX_MAX_CORE_KINDS 3

typedef struct {
	const char *name; /* of its PMU */
	uint32_t type;
	char *cpus; /* like "0-3,8" */
} MxCoreKind;

/** Where all cores are alike, there is one kind without a name. */
typedef struct {
	MxCoreKind kinds[MX_MAX_CORE_KINDS];
	unsigned count;
} MxCores;

/** Reads the sysfs at @sys. Release with mx_cores_clear(). */
MxCores mx_cores_read(const char *sys);
void mx_cores_clear(MxCores *cores);

/** The index of the kind of @cpu, or -1. */
int mx_cores_kind_of(const MxCores *cores, int cpu);

/** Changes @attr, which is @counter's, for the cores of one @kind. False if they lack the event. */
bool mx_cores_encode(const MxCores *cores, unsigned kind, const MxCounter *counter,
		     struct perf_event_attr *attr);
