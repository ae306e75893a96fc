/* Facts about this machine. */
#pragma once

#include "common/format/manifest.h"

/** The numbers, as ints, of the CPUs that are online. */
GArray *mx_host_cpus(void);

/** Fills in the host's part of @manifest. */
void mx_host_describe(MxManifest *manifest);
