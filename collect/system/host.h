/* Facts about this machine. */
#pragma once

#include "common/format/manifest.h"

/** The numbers, as ints, of the CPUs that are online. */
GArray *mx_host_cpus(void);

/** The rank that a launcher has given this process in a parallel job, or -1. */
int64_t mx_host_rank(void);

/** Fills in the host's part of @manifest. */
void mx_host_describe(MxManifest *manifest);

/** How many CPUs @pid can keep busy, by its affinity and the quotas of its cgroups. */
int64_t mx_host_usable_cpus(pid_t pid);

/** How many descriptors mx may have open. */
int64_t mx_host_descriptor_limit(void);

/** Lets mx open as many files and lock as much memory as this user may. */
void mx_host_raise_limits(void);

/**
 * Closes the descriptors above the standard three that mx has inherited. Those that a preloaded
 * library has opened in it, and will use or close again, are close-on-exec and stay.
 */
void mx_close_inherited(void);
