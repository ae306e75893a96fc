libmxdisplay_a_SOURCES += \
	display/analysis/group/grouping.c display/analysis/group/grouping.h \
	display/analysis/group/imbalance.c display/analysis/group/imbalance.h \
	display/analysis/group/indexes.c display/analysis/group/indexes.h \
	display/analysis/group/keys.c display/analysis/group/keys.h \
	display/analysis/group/leaves.c \
	display/analysis/group/sets.c display/analysis/group/sets.h
