# Additions to the lists of sources.
check_PROGRAMS += testsuite/tools/large
testsuite_tools_large_SOURCES = \
	testsuite/tools/large.c \
	testsuite/tools/library.c testsuite/tools/library.h
libmxcommon_a_SOURCES += common/format/chunk-file.c common/format/chunk-file.h
