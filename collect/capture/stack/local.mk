libmxcollect_a_SOURCES += \
	collect/capture/stack/blocked.c collect/capture/stack/blocked.h \
	collect/capture/stack/copy.c collect/capture/stack/copy.h \
	collect/capture/stack/goroutine.c collect/capture/stack/goroutine.h
