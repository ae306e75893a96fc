#pragma once

#include "collect/probe/probe.h"

/** Records where threads wait: `-w on`. */
extern const MxProbeType mx_probe_waits;
