libmxdisplay_a_SOURCES += \
	display/archive/archive.c display/archive/archive.h \
	display/archive/archiver.c display/archive/archiver.h \
	display/archive/copy.c display/archive/copy.h \
	display/archive/merge.c display/archive/merge.h \
	display/archive/objects.c \
	display/archive/options.c display/archive/options.h \
	display/archive/sources.c \
	display/archive/store.c display/archive/store.h
