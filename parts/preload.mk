libmxcommon_a_SOURCES += common/format/traces.h
