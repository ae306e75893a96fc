/* A kind of perf event that is encoded, and read, for each kind of core apart. */
#pragma once

#include "collect/capture/perf/events.h"
#include "collect/probe/counters/cores.h"
#include "collect/probe/counters/meter.h"

typedef struct {
	const MxCores *cores;
	const MxPerfKind *kind;
	struct perf_event_attr attrs[MX_MAX_CORE_KINDS];
	bool lacks[MX_MAX_CORE_KINDS]; /* these cores get an event that counts nothing */
	GArray *fd_kinds;              /* int: the kind of core of each of @kind's descriptors */
} MxCoreEvents;

/**
 * Adds @kind to @events: as @counter is on each kind of core, or the same on all if that is NULL.
 * Its adapt() must call mx_core_events_adapt(). Release with mx_core_events_clear().
 */
void mx_core_events_add(MxCoreEvents *self, MxPerfEvents *events, const MxPerfKind *kind,
			const MxCores *cores, const MxCounter *counter);
void mx_core_events_clear(MxCoreEvents *self);

/** Changes @attr for @cpu, where it is about to be opened as the kind's next descriptor. */
void mx_core_events_adapt(MxCoreEvents *self, struct perf_event_attr *attr, int cpu);

/** The sum over the cores of one @kind. */
MxReading mx_core_events_read(const MxCoreEvents *self, unsigned kind);
