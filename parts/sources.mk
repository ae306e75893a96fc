libmxcommon_a_SOURCES += common/format/merged.c common/format/merged.h
libmxdisplay_a_SOURCES += \
	display/symbol/cython.c display/symbol/cython.h \
	display/source/checksums.c display/source/checksums.h \
	display/source/commands.c \
	display/source/cython.c display/source/cython.h \
	display/source/finder.c display/source/finder.h \
	display/source/java.c display/source/java.h \
	display/source/paths.c display/source/paths.h \
	display/source/search.c display/source/search.h \
	display/source/source.c display/source/source.h \
	display/source/stored.c display/source/stored.h \
	display/source/text.c display/source/text.h \
	display/source/zip.c display/source/zip.h
libmxdisplay_a_SOURCES += \
	display/archive/archive.c display/archive/archive.h \
	display/archive/archiver.c display/archive/archiver.h \
	display/archive/copy.c display/archive/copy.h \
	display/archive/merge.c display/archive/merge.h \
	display/archive/needs.c display/archive/needs.h \
	display/archive/objects.c \
	display/archive/options.c display/archive/options.h \
	display/archive/sources.c \
	display/archive/store.c display/archive/store.h
check_PROGRAMS += testsuite/unit/source/test-cython testsuite/unit/source/test-text
