libmxcollect_a_SOURCES += \
	collect/platform/cgroup.c \
	collect/platform/cpu.c \
	collect/platform/daemon.c collect/platform/daemon.h \
	collect/platform/devices.c \
	collect/platform/hardware.c \
	collect/platform/memory.c \
	collect/platform/monitor.c collect/platform/monitor.h \
	collect/platform/pci.c collect/platform/pci.h \
	collect/platform/pmu.c collect/platform/pmu.h \
	collect/platform/pressure.c \
	collect/platform/probe.c \
	collect/platform/socket.c collect/platform/socket.h \
	collect/platform/source.h \
	collect/platform/topology.c collect/platform/topology.h
