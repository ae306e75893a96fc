libmxdisplay_a_SOURCES += \
	display/trace/chains.c display/trace/chains.h \
	display/trace/events.c display/trace/events.h \
	display/trace/files.c \
	display/trace/lock.c display/trace/lock.h \
	display/trace/locks.c \
	display/trace/prose.c display/trace/prose.h \
	display/trace/runtimes.c display/trace/runtimes.h \
	display/trace/sizes.c display/trace/sizes.h \
	display/trace/stacks.c \
	display/trace/statistics.c
