libmxcollect_a_SOURCES += \
	collect/probe/counters/choice.c collect/probe/counters/choice.h \
	collect/probe/counters/core_events.c collect/probe/counters/core_events.h \
	collect/probe/counters/cores.c collect/probe/counters/cores.h \
	collect/probe/counters/counter.c collect/probe/counters/counter.h \
	collect/probe/counters/counters.c \
	collect/probe/counters/list.c collect/probe/counters/list.h \
	collect/probe/counters/meter.c collect/probe/counters/meter.h \
	collect/probe/counters/pfm.c collect/probe/counters/pfm.h \
	collect/probe/counters/presets.c collect/probe/counters/presets.h \
	collect/probe/counters/rings.h \
	collect/probe/counters/throttle.c collect/probe/counters/throttle.h
