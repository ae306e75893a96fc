libmxdisplay_a_SOURCES += \
	display/table/platform/brief.c \
	display/table/platform/compare.c \
	display/table/platform/intervals.c \
	display/table/platform/report.c display/table/platform/report.h \
	display/table/platform/resources.c \
	display/table/platform/series.c \
	display/table/platform/stretches.c \
	display/table/platform/summary.c display/table/platform/summary.h \
	display/table/platform/topology.c
