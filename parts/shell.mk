libmxdisplay_a_SOURCES += \
	display/model/suggest.c \
	display/model/suggest.h \
	display/shell/lookup.c \
	display/shell/lookup.h
