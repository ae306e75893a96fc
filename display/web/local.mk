libmxdisplay_a_SOURCES += \
	display/web/html.c display/web/html.h
