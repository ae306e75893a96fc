libmxdisplay_a_SOURCES += \
	display/analysis/waits/path.c display/analysis/waits/path.h \
	display/analysis/waits/sites.c display/analysis/waits/sites.h \
	display/analysis/waits/states.c display/analysis/waits/states.h \
	display/analysis/waits/wakers.c display/analysis/waits/wakers.h
