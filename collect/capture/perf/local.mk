libmxcollect_a_SOURCES += \
	collect/capture/perf/enable.c collect/capture/perf/enable.h \
	collect/capture/perf/events.c collect/capture/perf/events.h \
	collect/capture/perf/merge.c collect/capture/perf/merge.h \
	collect/capture/perf/record.c collect/capture/perf/record.h \
	collect/capture/perf/ring.c collect/capture/perf/ring.h \
	collect/capture/perf/ring_copier.c collect/capture/perf/ring_copier.h
