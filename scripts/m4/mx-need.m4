# Checks that collect what is missing, so that one run of configure names every package.

# MX_NEED_PROGRAM(VARIABLE, PROGRAM, PACKAGE)
AC_DEFUN([MX_NEED_PROGRAM], [
AC_ARG_VAR([$1], [the $2 program])
AC_CHECK_PROG([$1], [$2], [$2], [false])
AS_IF([test "$$1" = false], [mx_missing="$mx_missing $3"])
])

# MX_NEED_MODULE(PKG-CONFIG-MODULE, PACKAGE)
AC_DEFUN([MX_NEED_MODULE], [
AC_MSG_CHECKING([for $1])
AS_IF([$PKG_CONFIG --exists '$1'], [
	AC_MSG_RESULT([yes])
	MX_CFLAGS="$MX_CFLAGS $($PKG_CONFIG --cflags-only-I '$1' | sed 's/^-I/-isystem /; s/ -I/ -isystem /g')"
	LIBS="$LIBS $($PKG_CONFIG --libs '$1')"
], [
	AC_MSG_RESULT([no])
	mx_missing="$mx_missing $2"
])
AC_SUBST([MX_CFLAGS])
])

# MX_NEED_LIBRARY(LIBRARY, FUNCTION, HEADER, PACKAGE)
AC_DEFUN([MX_NEED_LIBRARY], [
AC_CHECK_HEADER([$3],
	[AC_CHECK_LIB([$1], [$2], [], [mx_missing="$mx_missing $4"])],
	[mx_missing="$mx_missing $4"])
])

# MX_NEED_HEADER(HEADER, PACKAGE)
AC_DEFUN([MX_NEED_HEADER], [
AC_CHECK_HEADER([$1], [], [mx_missing="$mx_missing $2"])
])

AC_DEFUN([MX_REPORT_MISSING], [
AS_IF([test -n "$mx_missing"], [AC_MSG_ERROR([packages are missing or too old. On Debian or Ubuntu:
  apt-get install$mx_missing])])
])
