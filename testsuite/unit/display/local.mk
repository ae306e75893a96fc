check_PROGRAMS += \
	testsuite/tools/synthesize \
	testsuite/unit/display/test-changes \
	testsuite/unit/display/test-load \
	testsuite/unit/display/test-noise \
	testsuite/unit/display/test-shell \
	testsuite/unit/display/test-tally

testsuite_tools_synthesize_SOURCES = \
	testsuite/tools/library.c testsuite/tools/library.h \
	testsuite/tools/synthesize.c
