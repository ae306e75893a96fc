libmxdisplay_a_SOURCES += \
	display/load/clocks.c display/load/clocks.h \
	display/load/errands.c display/load/errands.h \
	display/load/group.c display/load/group.h \
	display/load/idmap.c display/load/idmap.h \
	display/load/kernel.c \
	display/load/lines.c display/load/lines.h \
	display/load/link.c \
	display/load/load.c display/load/load.h \
	display/load/loader.c display/load/loader.h \
	display/load/log.c \
	display/load/losses.c \
	display/load/named.c display/load/named.h \
	display/load/plan.c display/load/plan.h \
	display/load/portion.c display/load/portion.h \
	display/load/prune.c \
	display/load/samples.c display/load/samples.h \
	display/load/stacks.c \
	display/load/switches.c \
	display/load/threads.c
