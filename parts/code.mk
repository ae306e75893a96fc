libmxdisplay_a_SOURCES += \
	display/code/hiding.c \
	display/code/place.c display/code/place.h \
	display/model/system.c display/model/system.h \
	display/model/visibility.c display/model/visibility.h \
	display/symbol/extents.c display/symbol/extents.h \
	display/symbol/lines.c display/symbol/lines.h
