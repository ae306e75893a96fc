libmxcollect_a_SOURCES += \
	collect/event/event.h
