libmxcollect_a_SOURCES += \
	collect/platform/command.c collect/platform/command.h
