libmxdisplay_a_SOURCES += \
	display/analysis/group/aspects.c display/analysis/group/aspects.h \
	display/analysis/group/indexes.c display/analysis/group/indexes.h \
	display/analysis/group/leaves.c \
	display/analysis/group/level.c display/analysis/group/level.h \
	display/analysis/group/sets.c display/analysis/group/sets.h \
	display/analysis/group/spread.c display/analysis/group/spread.h
