# Additions to the lists of sources.
include testsuite/fuzz/local.mk
