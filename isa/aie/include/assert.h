// A failed assert ends the run with a finding. It costs no cycles, so a kernel is timed as upstream
// builds it, with NDEBUG. As the standard asks, this header may be included again.
#undef assert

#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ::tilesim::check_assertion(static_cast<bool>(__VA_ARGS__))
#endif

#ifndef TILESIM_ASSERT_H
#define TILESIM_ASSERT_H

#include "tilesim/machine.h"

namespace tilesim {
TILESIM_INLINE constexpr void check_assertion(bool holds) {
  if (!__builtin_is_constant_evaluated() || !holds) marker::assertion(holds);
}
}  // namespace tilesim

#endif
