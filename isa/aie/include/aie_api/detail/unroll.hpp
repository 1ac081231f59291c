// Loops that are unrolled by the language, whatever the optimiser thinks of them.
#pragma once

#include <type_traits>
#include <utility>

#include "../aie_types.hpp"

namespace aie {

/// Calls `body` with each index as a constant, or with nothing if it takes nothing.
template <class T, T Start, T End, T Step = 1, class Body>
TILESIM_INLINE constexpr void unroll_for(Body&& body) {
  static_assert(Step != 0, "a loop with a step of 0 never ends");
  if constexpr (Step > 0 ? Start < End : Start > End) {
    if constexpr (std::is_invocable_v<Body, std::integral_constant<T, Start>>) {
      [[clang::always_inline]] body(std::integral_constant<T, Start>{});
    } else {
      [[clang::always_inline]] body();
    }
    unroll_for<T, T(Start + Step), End, Step>(body);
  }
}

template <unsigned Times, class Body>
TILESIM_INLINE constexpr void unroll_times(Body&& body) {
  unroll_for<unsigned, 0, Times>(body);
}

template <class T, T StartY, T EndY, T StepY, T StartX, T EndX, T StepX, class Body>
TILESIM_INLINE constexpr void unroll_for_2d(Body&& body) {
  unroll_for<T, StartY, EndY, StepY>([&](auto y) {
    unroll_for<T, StartX, EndX, StepX>([&](auto x) { [[clang::always_inline]] body(y, x); });
  });
}

template <unsigned TimesY, unsigned TimesX, class Body>
TILESIM_INLINE constexpr void unroll_times_2d(Body&& body) {
  unroll_for_2d<unsigned, 0, TimesY, 1, 0, TimesX, 1>(body);
}

}  // namespace aie
