libmxcollect_a_SOURCES += \
	collect/probe/counters/choice.c collect/probe/counters/choice.h \
	collect/probe/counters/counter.c collect/probe/counters/counter.h \
	collect/probe/counters/counters.c \
	collect/probe/counters/list.c collect/probe/counters/list.h \
	collect/probe/counters/meter.c collect/probe/counters/meter.h \
	collect/probe/counters/pfm.c collect/probe/counters/pfm.h \
	collect/probe/counters/presets.c collect/probe/counters/presets.h \
	collect/probe/counters/rings.h
