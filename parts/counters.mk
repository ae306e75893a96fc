include collect/probe/counters/local.mk
include collect/probe/calls/local.mk
libmxdisplay_a_SOURCES += display/compare/ratios.c display/compare/ratios.h
check_PROGRAMS += testsuite/unit/collect/test-meter
