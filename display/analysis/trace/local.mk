libmxdisplay_a_SOURCES += \
	display/analysis/trace/chains.c display/analysis/trace/chains.h \
	display/analysis/trace/events.c display/analysis/trace/events.h \
	display/analysis/trace/lock.c display/analysis/trace/lock.h \
	display/analysis/trace/sizes.c display/analysis/trace/sizes.h
