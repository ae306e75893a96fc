check_PROGRAMS += \
	testsuite/unit/collect/test-advice \
	testsuite/unit/collect/test-cores \
	testsuite/unit/collect/test-cpython \
	testsuite/unit/collect/test-enable \
	testsuite/unit/collect/test-instructions \
	testsuite/unit/collect/test-jit \
	testsuite/unit/collect/test-memory \
	testsuite/unit/collect/test-meter \
	testsuite/unit/collect/test-monitor \
	testsuite/unit/collect/test-recorder \
	testsuite/unit/collect/test-ring \
	testsuite/unit/collect/test-span-ring

check_PROGRAMS += testsuite/unit/collect/test-unwind
testsuite_unit_collect_test_unwind_LDADD = $(LDADD) $(UNWIND_LIBS)
