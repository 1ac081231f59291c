// Fits Debian's libstdc++ headers to picolibc. Only their templates are used: no compiled part of
// libstdc++ is linked, so there are no streams, locales or threads.
#pragma once

#include_next <bits/c++config.h>

#undef _GLIBCXX_EXTERN_TEMPLATE
#undef _GLIBCXX_HAS_GTHREADS
#undef _GLIBCXX_HAVE_AT_QUICK_EXIT
#undef _GLIBCXX_HAVE_QUICK_EXIT
#undef _GLIBCXX_HAVE_TIMESPEC_GET
#undef _GLIBCXX_HAVE_LINUX_FUTEX
#undef _GLIBCXX_HAVE_UCHAR_H
#undef _GLIBCXX_USE_C11_UCHAR_CXX11
#undef _GLIBCXX_USE_TMPNAM
#undef _GLIBCXX_USE_WCHAR_T
#define _GLIBCXX_EXTERN_TEMPLATE 0  // NOLINT(bugprone-reserved-identifier)
