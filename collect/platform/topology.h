/* Fills in the parts of the configuration that belong to no series. */
#pragma once

#include "collect/platform/source.h"

/** The processor's model, the CPUs that this process may use, and the PCI devices. */
void mx_topology_machine(MxMonitor *monitor);

/** Adds a CPU that is online for the first time, with its caches, and returns its socket. */
int mx_topology_cpu(MxMonitor *monitor, unsigned number, const char *directory);

/** Counts the sockets, cores and threads of the CPUs that were added. */
void mx_topology_count(MxMonitor *monitor);
