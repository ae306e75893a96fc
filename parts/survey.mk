libmxdisplay_a_SOURCES += \
	display/group/aspects.c \
	display/group/aspects.h \
	display/group/indexes.c \
	display/group/indexes.h \
	display/group/leaves.c \
	display/group/level.c \
	display/group/level.h \
	display/group/sets.c \
	display/group/sets.h \
	display/model/activity.c \
	display/model/activity.h \
	display/report/gil.c \
	display/report/gil.h \
	display/report/group.c \
	display/report/header.h \
	display/report/statistics.c \
	display/summary/histogram.c \
	display/summary/hotspots.c \
	display/summary/lanes.c \
	display/summary/lanes.h \
	display/summary/picture.c \
	display/summary/quality.c \
	display/summary/sections.h \
	display/summary/summary.c \
	display/summary/timeline.c \
	display/summary/timeline.h \
	display/shell/define.c
