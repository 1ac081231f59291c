// Locales are declared, and never defined.
#pragma once

#include <clocale>

// NOLINTBEGIN(bugprone-reserved-identifier)
#define _GLIBCXX_NUM_CATEGORIES 0

namespace std {
using __c_locale = void*;
int __convert_from_v(const __c_locale&, char*, int, const char*, ...);
}  // namespace std
// NOLINTEND(bugprone-reserved-identifier)
