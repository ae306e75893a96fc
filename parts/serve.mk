libmxcommon_a_SOURCES += common/base/fence.c common/base/fence.h

include completion/local.mk
include debian/local.mk
include man/local.mk
