libmxdisplay_a_SOURCES += \
	display/table/traces/captions.c display/table/traces/captions.h \
	display/table/traces/sizes.c \
	display/table/traces/stacks.c \
	display/table/traces/traces.h
