libmxdisplay_a_SOURCES += \
	display/table/summary/histogram.c \
	display/table/summary/hotspots.c \
	display/table/summary/quality.c \
	display/table/summary/sections.h \
	display/table/summary/waiting.c
