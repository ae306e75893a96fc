libmxdisplay_a_SOURCES += \
	display/summary/histogram.c \
	display/summary/hotspots.c \
	display/summary/lanes.c display/summary/lanes.h \
	display/summary/picture.c \
	display/summary/quality.c \
	display/summary/sections.h \
	display/summary/states.c \
	display/summary/summary.c \
	display/summary/timeline.c display/summary/timeline.h \
	display/summary/waiting.c
