libmxdisplay_a_SOURCES += \
	display/waits/concurrency.c \
	display/waits/critical.c \
	display/waits/path.c display/waits/path.h \
	display/waits/sites.c display/waits/sites.h \
	display/waits/states.c display/waits/states.h \
	display/waits/waits.c \
	display/waits/wakers.c display/waits/wakers.h \
	display/waits/wakeups.c
