libmxdisplay_a_SOURCES += \
	display/code/place.c display/code/place.h \
	display/symbol/lines.c display/symbol/lines.h
