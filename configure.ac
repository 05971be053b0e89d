AC_PREREQ([2.69])
AC_INIT([xperf-shim], [0.1.0])
AC_CONFIG_SRCDIR([src/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_CANONICAL_HOST

AC_PROG_CC
AC_PROG_SED
AM_PROG_AR
AC_PROG_RANLIB

AS_CASE([$host_os],
	[darwin*], [platform=darwin],
	[linux*], [platform=linux],
	[AC_MSG_ERROR([only macOS and Linux are supported])])
AM_CONDITIONAL([DARWIN], [test "$platform" = darwin])

AC_SEARCH_LIBS([pthread_create], [pthread])
m4_ifndef([PKG_CHECK_MODULES], [m4_fatal([install pkgconf, then run autoreconf again])])
PKG_CHECK_MODULES([DEPS], [libxml-2.0 libpcre2-8 libplist-2.0 >= 2.2])
PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=yes], [have_criterion=no])
AM_CONDITIONAL([HAVE_CRITERION], [test "$have_criterion" = yes])

WARNINGS="-Wall -Wextra -Wshadow -Wcast-qual -Wformat=2 -Wmissing-prototypes -Wstrict-prototypes"
WARNINGS="$WARNINGS -Wwrite-strings -Wundef -Wvla"
# Tables leave trailing fields at zero, and callbacks have the parameters that their callers pass.
WARNINGS="$WARNINGS -Wno-missing-field-initializers -Wno-unused-parameter"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
