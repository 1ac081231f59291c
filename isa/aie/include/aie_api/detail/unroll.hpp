// Loops that are unrolled by the language, whatever the optimiser thinks of them.
#pragma once

#include <type_traits>
#include <utility>

#include "../aie_types.hpp"

namespace aie {

namespace detail {

/// The index of one trip, as a constant.
template <class T, T Start, T End, T Index>
struct UnrolledIndex : std::integral_constant<T, Index> {
  static constexpr T min() { return Start; }
  static constexpr T max() { return End; }
  static constexpr T current() { return Index; }
};

template <class T, T Start, T End, T Step, class Body, int... I>
TILESIM_INLINE constexpr void unroll(Body& body, tilesim::Indices<int, I...>) {
  if constexpr (std::is_invocable_v<Body, UnrolledIndex<T, Start, End, Start>>) {
    [[clang::always_inline]] (body(UnrolledIndex<T, Start, End, T(Start + I * Step)>{}), ...);
  } else {
    [[clang::always_inline]] (((void)I, body()), ...);
  }
}

/// Leaves the unrolling to the optimiser, which then inlines and simplifies a large body only once.
template <unsigned Start, unsigned End>
TILESIM_INLINE void repeat(auto&& body) {
#pragma clang loop unroll(full)
  for (unsigned i = Start; i < End; ++i) [[clang::always_inline]]
    body(i);
}

}  // namespace detail

/// Calls `body` with each index as a constant, or with nothing if it takes nothing.
template <class T, T Start, T End, T Step = 1, class Body>
TILESIM_INLINE constexpr void unroll_for(Body&& body) {
  static_assert(Step != 0, "a loop with a step of 0 never ends");
  if constexpr (Step > 0 ? Start < End : Start > End) {
    constexpr int trips = (End - Start + (Step > 0 ? Step - 1 : Step + 1)) / Step;
    detail::unroll<T, Start, End, Step>(body, tilesim::IndicesBelow<trips>{});
  }
}

template <unsigned Times, class Body>
TILESIM_INLINE constexpr void unroll_times(Body&& body) {
  if constexpr (Times > 0)
    detail::unroll<unsigned, 0, Times, 1>(body, tilesim::IndicesBelow<Times>{});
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
