# Additions to the lists of sources.
include testsuite/fuzz/local.mk
libmxcommon_a_SOURCES += \
	common/base/exhaustion.c common/base/exhaustion.h \
	common/base/seal.c common/base/seal.h \
	common/format/inventory.c common/format/inventory.h
libmxcollect_a_SOURCES += collect/probe/namespace.h
