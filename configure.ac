AC_PREREQ([2.69])
AC_INIT([mx], [0.1.0])
AC_CONFIG_SRCDIR([mx.c])
AC_CONFIG_AUX_DIR([scripts/build-aux])
AC_CONFIG_MACRO_DIRS([scripts/m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
AS_CASE([$host], [x86_64-*linux*], [], [AC_MSG_ERROR([mx runs on Linux on x86-64, not on $host])])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
AC_PROG_RANLIB
AC_SUBST([AR_FLAGS], [cr])

MX_NEED_PROGRAM([PKG_CONFIG], [pkg-config], [pkgconf])
MX_NEED_PROGRAM([BISON], [bison], [bison])
MX_NEED_PROGRAM([FLEX], [flex], [flex])
MX_NEED_PROGRAM([PROTOC_C], [protoc-c], [protobuf-c-compiler])
MX_NEED_PROGRAM([HELP2MAN], [help2man], [help2man])
MX_NEED_MODULE([glib-2.0 >= 2.74], [libglib2.0-dev])
MX_NEED_MODULE([libelf], [libelf-dev])
MX_NEED_MODULE([libdw], [libdw-dev])
MX_NEED_MODULE([jansson], [libjansson-dev])
MX_NEED_MODULE([libzstd], [libzstd-dev])
MX_NEED_MODULE([zlib], [zlib1g-dev])
MX_NEED_MODULE([libdeflate], [libdeflate-dev])
MX_NEED_MODULE([liblzma], [liblzma-dev])
MX_NEED_MODULE([libzip], [libzip-dev])
MX_NEED_MODULE([libprotobuf-c], [libprotobuf-c-dev])
MX_NEED_MODULE([readline], [libreadline-dev])
MX_NEED_LIBRARY([iberty], [cplus_demangle], [libiberty/demangle.h], [libiberty-dev])
MX_NEED_LIBRARY([Zydis], [ZydisDecoderDecodeFull], [Zydis/Zydis.h], [libzydis-dev])
MX_NEED_LIBRARY([pfm], [pfm_initialize], [perfmon/pfmlib.h], [libpfm4-dev])
# Only the tracing library and a test use libunwind, so it stays out of LIBS.
AS_IF([$PKG_CONFIG --exists libunwind],
	[AC_SUBST([UNWIND_LIBS], [$($PKG_CONFIG --libs libunwind)])],
	[mx_missing="$mx_missing libunwind-dev"])
# These are loaded only when they are wanted.
MX_NEED_HEADER([microhttpd.h], [libmicrohttpd-dev])
MX_NEED_HEADER([elfutils/debuginfod.h], [libdebuginfod-dev])
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([log], [m])
MX_REPORT_MISSING

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_ARG_VAR([MX_TEST_PARTS], [make check runs only the test files whose path contains one of these words])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
