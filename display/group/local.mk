libmxdisplay_a_SOURCES += \
	display/group/aspects.c display/group/aspects.h \
	display/group/indexes.c display/group/indexes.h \
	display/group/leaves.c \
	display/group/level.c display/group/level.h \
	display/group/sets.c display/group/sets.h \
	display/group/spread.c display/group/spread.h
