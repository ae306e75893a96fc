libmxdisplay_a_SOURCES += \
	display/source/checksums.c display/source/checksums.h \
	display/source/cython.c display/source/cython.h \
	display/source/finder.c display/source/finder.h \
	display/source/java.c display/source/java.h \
	display/source/paths.c display/source/paths.h \
	display/source/search.c display/source/search.h \
	display/source/source.c display/source/source.h \
	display/source/stored.c display/source/stored.h \
	display/source/text.c display/source/text.h \
	display/source/trust.c display/source/trust.h \
	display/source/zip.c display/source/zip.h
