libmxcollect_a_SOURCES += \
	collect/probe/probe.h \
	collect/probe/probes.c collect/probe/probes.def collect/probe/probes.h
