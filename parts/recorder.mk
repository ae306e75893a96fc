# Additions to the lists of sources.
libmxcommon_a_SOURCES += common/format/hold.c common/format/hold.h
