libmxdisplay_a_SOURCES += \
	display/analysis/timeline/lanes.c display/analysis/timeline/lanes.h \
	display/analysis/timeline/timeline.c display/analysis/timeline/timeline.h
