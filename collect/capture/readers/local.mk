libmxcollect_a_SOURCES += \
	collect/capture/readers/active_threads.c collect/capture/readers/active_threads.h \
	collect/capture/readers/aliasing.c collect/capture/readers/aliasing.h \
	collect/capture/readers/clock.c collect/capture/readers/clock.h \
	collect/capture/readers/complete.c collect/capture/readers/complete.h \
	collect/capture/readers/hold.c collect/capture/readers/hold.h \
	collect/capture/readers/latency.h \
	collect/capture/readers/reader.c collect/capture/readers/reader.h \
	collect/capture/readers/readers.c collect/capture/readers/readers.h \
	collect/capture/readers/sample_queue.c collect/capture/readers/sample_queue.h \
	collect/capture/readers/stops.c collect/capture/readers/stops.h \
	collect/capture/readers/switches.c collect/capture/readers/switches.h \
	collect/capture/readers/tick.c collect/capture/readers/tick.h \
	collect/capture/readers/watch_list.c collect/capture/readers/watch_list.h \
	collect/capture/readers/with_perf.c collect/capture/readers/with_perf.h \
	collect/capture/readers/without_perf.c collect/capture/readers/without_perf.h
