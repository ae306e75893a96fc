#pragma once

#include "collect/platform/source.h"

/** Lists the PCI devices in the configuration, with names if the machine has a pci.ids. */
void mx_pci_describe(MxMonitor *monitor);
