LDADD = $(MX_LIBS)

include testsuite/unit/common/local.mk
include testsuite/unit/collect/local.mk
include testsuite/unit/display/local.mk
include testsuite/unit/symbol/local.mk
