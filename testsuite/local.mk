LDADD = $(MX_LIBS)

include testsuite/fuzz/local.mk
include testsuite/unit/common/local.mk
include testsuite/unit/collect/local.mk
include testsuite/unit/display/local.mk
include testsuite/unit/source/local.mk
include testsuite/unit/symbol/local.mk

check_PROGRAMS += testsuite/tools/large testsuite/tools/scopes testsuite/tools/synthesize-platform \
	testsuite/tools/without-cfi
testsuite_tools_large_SOURCES = \
	testsuite/tools/large.c \
	testsuite/tools/library.c testsuite/tools/library.h

EXTRA_DIST += testsuite/features testsuite/fixtures testsuite/helpers.bash testsuite/long \
	testsuite/tools/binomial testsuite/workloads

# Makes what `make check` runs, without running it.
.PHONY: check-programs
check-programs: all
	$(MAKE) $(AM_MAKEFLAGS) mx $(check_PROGRAMS)

check-local:
	MX_BUILD="$(abs_builddir)" "$(srcdir)/scripts/run-tests" $(MX_TEST_PARTS)
