check_PROGRAMS += \
	testsuite/unit/symbol/list-names \
	testsuite/unit/symbol/test-java \
	testsuite/unit/symbol/test-linkname \
	testsuite/unit/symbol/test-module \
	testsuite/unit/symbol/test-python \
	testsuite/unit/symbol/test-ranges
