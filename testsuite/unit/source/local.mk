check_PROGRAMS += \
	testsuite/unit/source/test-cython \
	testsuite/unit/source/test-text
