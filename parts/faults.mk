# Additions to the lists of sources.
include testsuite/fuzz/local.mk
libmxcommon_a_SOURCES += common/base/seal.c common/base/seal.h
libmxcollect_a_SOURCES += collect/probe/namespace.h
