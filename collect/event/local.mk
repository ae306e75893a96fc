libmxcollect_a_SOURCES += \
	collect/event/event.h \
	collect/event/maps.c collect/event/maps.h
