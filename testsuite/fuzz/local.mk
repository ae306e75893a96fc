# They need clang, so only scripts/fuzz builds them.
EXTRA_PROGRAMS = testsuite/fuzz/fuzz testsuite/fuzz/capture
testsuite_fuzz_fuzz_SOURCES = \
	testsuite/fuzz/cfi.c \
	testsuite/fuzz/commands.c \
	testsuite/fuzz/damage.c testsuite/fuzz/damage.h \
	testsuite/fuzz/debug.c \
	testsuite/fuzz/documents.c \
	testsuite/fuzz/inlining.c \
	testsuite/fuzz/jit.c \
	testsuite/fuzz/machine.c \
	testsuite/fuzz/main.c \
	testsuite/fuzz/maps.c \
	testsuite/fuzz/names.c \
	testsuite/fuzz/object.c \
	testsuite/fuzz/packed.c \
	testsuite/fuzz/platform.c \
	testsuite/fuzz/records.c \
	testsuite/fuzz/replay.c testsuite/fuzz/replay.h \
	testsuite/fuzz/session.c testsuite/fuzz/session.h \
	testsuite/fuzz/smap.c \
	testsuite/fuzz/stream.c \
	testsuite/fuzz/target.h \
	testsuite/fuzz/walker.c
testsuite_fuzz_fuzz_LDFLAGS = -fsanitize=fuzzer
testsuite_fuzz_capture_SOURCES = testsuite/fuzz/capture.c testsuite/fuzz/replay.c
EXTRA_DIST += \
	testsuite/fuzz/Busy.java testsuite/fuzz/busy.py testsuite/fuzz/commands.script \
	testsuite/fuzz/experiment.bash testsuite/fuzz/machine.txt testsuite/fuzz/seeds.py
