libmxcommon_a_SOURCES += common/base/fence.c common/base/fence.h
EXTRA_DIST += testsuite/long display/web/page/.eslintrc.json

include completion/local.mk
include debian/local.mk
include man/local.mk
