libmxcollect_a_SOURCES += \
	collect/run/control.c collect/run/control.h \
	collect/run/group_signals.c collect/run/group_signals.h \
	collect/run/java.c collect/run/java.h \
	collect/run/launch.c collect/run/launch.h \
	collect/run/loop.c \
	collect/run/options.h \
	collect/run/run.h \
	collect/run/signals.c collect/run/signals.h \
	collect/run/start.c
