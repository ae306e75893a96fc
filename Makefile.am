AM_CPPFLAGS = -include config.h $(MX_CFLAGS)
AM_CFLAGS = -std=gnu11 -pthread -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes $(WERROR)

ARFLAGS = $(AR_FLAGS)

MX_LIBS = libmxcollect.a libmxdisplay.a libmxcommon.a
noinst_LIBRARIES = $(MX_LIBS)

bin_PROGRAMS = mx
mx_SOURCES = mx.c
mx_LDADD = $(MX_LIBS)

BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = CONTRIBUTING.md NEWS README README.md docs scripts .ci \
	.clang-format .clang-tidy .eslintrc.json .shellcheckrc
check_PROGRAMS =

include common/local.mk
include collect/local.mk
include display/local.mk
include testsuite/local.mk
include completion/local.mk
include debian/local.mk
include man/local.mk
