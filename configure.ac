AC_PREREQ([2.69])
AC_INIT([cellsolve], [0.2.0])
AC_CONFIG_SRCDIR([src/api/cellsolve.h])
AC_CONFIG_AUX_DIR([.autotools])
AC_CONFIG_MACRO_DIRS([.autotools])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects nostdinc tar-ustar -Wall])
AM_SILENT_RULES([yes])

dnl Libtool's current:revision:age of libcellsolve.
AC_SUBST([LIBRARY_VERSION], [1:0:1])

: ${CFLAGS="-O2 -g1"}
AC_PROG_CC
AM_PROG_AR
AC_SUBST([AR_FLAGS], [cr])
LT_INIT([disable-static pic-only])
AM_PATH_PYTHON([3.10], [], [:])
AM_CONDITIONAL([HAVE_PYTHON], [test "$PYTHON" != :])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "x$enable_werror" = xyes], [AC_SUBST([WERROR], [-Werror])])

dnl Each NEED_ line starts with its Debian package, and bootstrap reads the list from here.
AC_DEFUN([NEED_MODULE], [
  AC_MSG_CHECKING([for $2])
  AS_IF([$PKG_CONFIG --exists "$2"],
    [AC_MSG_RESULT([yes]); m4_default([$3], [modules="$modules $2"])],
    [AC_MSG_RESULT([no]); missing="$missing
  $2: install $1"])])
dnl For a library without a pkg-config file: package, header, library, function, action if found.
AC_DEFUN([NEED_LIBRARY], [
  found=no
  AC_CHECK_HEADER([$2], [AC_CHECK_LIB([$3], [$4], [found=yes])])
  AS_IF([test $found = yes], [m4_default([$5], [libraries="$libraries -l$3"])], [missing="$missing
  $2 and lib$3: install $1"])])

AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing: install pkg-config])])
missing= modules= libraries=
AC_CHECK_PROG([HAVE_ZIP], [zip], [yes], [no])
AS_IF([test $HAVE_ZIP = no], [missing="
  zip, to pack the LibreOffice extension: install zip"])
dnl First, since at each start the loader seeks its 13,000 symbols in every library before it.
NEED_MODULE([libopenblas-serial-dev], [openblas])
NEED_MODULE([libglib2.0-dev], [glib-2.0 >= 2.68])
NEED_MODULE([libxml2-dev], [libxml-2.0])
NEED_MODULE([libicu-dev], [icu-uc])
NEED_MODULE([libminizip-dev], [minizip])
NEED_MODULE([zlib1g-dev], [zlib])
NEED_MODULE([libisal-dev], [libisal])
NEED_MODULE([libxlsxwriter-dev], [xlsxwriter])
NEED_MODULE([libjansson-dev], [jansson])
NEED_MODULE([libnlopt-dev], [nlopt])
NEED_MODULE([libcminpack-dev], [cminpack])
NEED_MODULE([r-mathlib], [libRmath])
NEED_MODULE([check], [check >= 0.15], [:])
NEED_LIBRARY([liblapacke-dev], [lapack.h], [openblas], [dpotrf_], [:])
NEED_LIBRARY([libcsv-dev], [csv.h], [csv], [csv_parse])
NEED_LIBRARY([libglpk-dev], [glpk.h], [glpk], [glp_simplex])
NEED_LIBRARY([libsuitesparse-dev], [suitesparse/amd.h], [amd], [amd_order])
NEED_LIBRARY([libsuitesparse-dev], [suitesparse/ldl.h], [ldl], [ldl_symbolic])
AS_IF([test -n "$missing"],
  [AC_MSG_ERROR([libraries are missing (the packages are Debian's and Ubuntu's):$missing])])

dnl Calls from outside POSIX, or that some systems leave out. MADV_HUGEPAGE is tested where it is
dnl used, and what is read from /proc and /sys may be absent.
AC_CHECK_FUNCS([closefrom memmem mempcpy memrchr posix_fallocate], [],
  [AC_MSG_ERROR([the C library lacks $ac_func; glibc 2.34 and later have all that is needed])])
AC_MSG_CHECKING([for Linux's extended attributes])
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <sys/xattr.h>]],
    [[return getxattr("", "", 0, 0) + fsetxattr(0, "", "", 0, 0) + fremovexattr(0, "");]])],
  [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   AC_MSG_WARN([a file that is saved over will keep its mode, but not its access control list])
   AC_DEFINE([WITHOUT_XATTR])])

dnl As system folders, so that our warnings don't apply to other people's headers.
AC_SUBST([DEPENDENCY_CFLAGS], [`$PKG_CONFIG --cflags "$modules" | sed 's/^-I/-isystem /; s/ -I/ -isystem /g'`])
AC_SUBST([DEPENDENCY_LIBS], ["`$PKG_CONFIG --libs "$modules"` $libraries -lm"])
AC_SUBST([CHECK_CFLAGS], [`$PKG_CONFIG --cflags check`])
AC_SUBST([CHECK_LIBS], [`$PKG_CONFIG --libs check`])

AC_CONFIG_FILES([Makefile cellsolve.pc:src/api/cellsolve.pc.in])
AC_OUTPUT
