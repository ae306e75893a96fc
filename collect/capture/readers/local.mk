libmxcollect_a_SOURCES += \
	collect/capture/readers/beats.c collect/capture/readers/beats.h \
	collect/capture/readers/clock.c collect/capture/readers/clock.h \
	collect/capture/readers/complete.c collect/capture/readers/complete.h \
	collect/capture/readers/hits.c collect/capture/readers/hits.h \
	collect/capture/readers/hold.c collect/capture/readers/hold.h \
	collect/capture/readers/latency.h \
	collect/capture/readers/oneshot.c collect/capture/readers/oneshot.h \
	collect/capture/readers/ptrace.c collect/capture/readers/ptrace.h \
	collect/capture/readers/reader.c collect/capture/readers/reader.h \
	collect/capture/readers/readers.c collect/capture/readers/readers.h \
	collect/capture/readers/runners.c collect/capture/readers/runners.h \
	collect/capture/readers/stops.c collect/capture/readers/stops.h \
	collect/capture/readers/subjects.c collect/capture/readers/subjects.h \
	collect/capture/readers/switches.c collect/capture/readers/switches.h \
	collect/capture/readers/tick.c collect/capture/readers/tick.h
