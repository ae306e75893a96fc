libmxcollect_a_SOURCES += \
	collect/pause.c collect/pause.h \
	collect/recorder/bulk.c collect/recorder/bulk.h \
	collect/recorder/system.c collect/recorder/system.h \
	collect/run/control.c collect/run/control.h

include collect/api/local.mk
