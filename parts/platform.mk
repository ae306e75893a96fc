libmxcommon_a_SOURCES += \
	common/format/pack.c common/format/packed.h \
	common/format/unpack.c common/format/unpacked.c \
	common/format/platform.c common/format/platform.h \
	common/format/platform_writer.c common/format/platform_writer.h \
	common/format/quantities.def \
	common/format/series.c common/format/series.h

check_PROGRAMS += testsuite/tools/synthesize-platform
check_PROGRAMS += testsuite/unit/collect/test-monitor testsuite/unit/common/test-platform
EXTRA_DIST += testsuite/unit/common/platform-rows.h
