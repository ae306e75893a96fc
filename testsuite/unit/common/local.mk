check_PROGRAMS += \
	testsuite/unit/common/test-base \
	testsuite/unit/common/test-manifest \
	testsuite/unit/common/test-platform \
	testsuite/unit/common/test-stream

EXTRA_DIST += testsuite/unit/common/platform-rows.h testsuite/unit/common/scratch.h
