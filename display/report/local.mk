libmxdisplay_a_SOURCES += \
	display/report/bottomup.c \
	display/report/branches.c display/report/branches.h \
	display/report/callers.c \
	display/report/calltree.c \
	display/report/compilations.c \
	display/report/csingle.c \
	display/report/describe.c \
	display/report/extra.c display/report/extra.h \
	display/report/fsingle.c \
	display/report/functions.c \
	display/report/gcevents.c \
	display/report/gil.c display/report/gil.h \
	display/report/group.c \
	display/report/groups.c \
	display/report/header.c display/report/header.h \
	display/report/history-order.c \
	display/report/history.c display/report/history.h \
	display/report/imbalance.c \
	display/report/listing.c display/report/listing.h \
	display/report/listing-order.c \
	display/report/lists.c \
	display/report/marks.c \
	display/report/objects.c \
	display/report/phases.c \
	display/report/statistics.c \
	display/report/switches.c display/report/switches.h \
	display/report/tiers.c \
	display/report/verdict.c display/report/verdict.h \
	display/report/warmup.c
