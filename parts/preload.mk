libmxcommon_a_SOURCES += common/format/traces.h
include collect/trace/local.mk
include collect/probe/trace/local.mk
