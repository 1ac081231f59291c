// Loops with their first and last trips peeled. The pipelining hints that AMD's API puts on them
// speak only to the Chess compiler.
#pragma once

#include <algorithm>

#include "detail/registers.hpp"

namespace aie {

struct loop_options {
  unsigned peel_front = 0;
  unsigned peel_back = 0;
  int preamble_offset = 0;
};
using LoopOptions = loop_options;

namespace detail {

enum class LoopPart { front, loop, back };

/// A trip's index. Its type says which part of the loop it is in, and whether at the very end.
template <LoopPart Part, bool Outermost = false>
struct Trip {
  static constexpr bool in_front() { return Part == LoopPart::front; }
  static constexpr bool in_loop() { return Part == LoopPart::loop; }
  static constexpr bool in_back() { return Part == LoopPart::back; }
  static constexpr bool first_iter() { return in_front() && Outermost; }
  static constexpr bool last_iter() { return in_back() && Outermost; }
};

template <unsigned Index>
struct FrontTrip : Trip<LoopPart::front, Index == 0> {
  TILESIM_INLINE constexpr operator int() const { return Index; }
};

template <LoopPart Part, bool Last = false>
struct LaterTrip : Trip<Part, Last> {
  unsigned index;
  TILESIM_INLINE constexpr operator int() const { return index; }
};

/// Runs several bodies side by side. Each is ahead of the others by the trips that it peels first.
template <unsigned MinTrips, loop_options... Options>
TILESIM_INLINE void staggered_loop(unsigned count, auto&... bodies) {
  constexpr unsigned peeled = std::max({Options.peel_front + Options.peel_back...});
  static_assert(((Options.peel_front + Options.peel_back == peeled) && ...),
                "every body must peel as many trips in all");
  static_assert(peeled <= MinTrips, "more trips are peeled than the loop is sure to have");
  require(count >= peeled);

  constexpr unsigned lead = std::max({Options.peel_front...});
  unroll_times<lead>([&](auto step) {
    const auto run = [&]<unsigned Front>(auto& body) __attribute__((always_inline)) {
      if constexpr (step + Front >= lead) {
        [[clang::always_inline]] body(FrontTrip<step + Front - lead>());
      }
    };
    (run.template operator()<Options.peel_front>(bodies), ...);
  });
  for (unsigned i = lead; i < count - (peeled - lead); ++i) {
    [[clang::always_inline]] (
        bodies(LaterTrip<LoopPart::loop>{{}, i - (lead - Options.peel_front)}), ...);
  }
  unroll_times<std::max({Options.peel_back...})>([&](auto step) {
    const auto run = [&]<unsigned Back>(auto& body) __attribute__((always_inline)) {
      if constexpr (step < Back) {
        using Index = LaterTrip<LoopPart::back, step + 1 == Back>;
        [[clang::always_inline]] body(Index{{}, count - Back + step});
      }
    };
    (run.template operator()<Options.peel_back>(bodies), ...);
  });
}

}  // namespace detail

/// A loop that is sure of only one trip is not peeled.
template <unsigned MinIters, loop_options Options = loop_options{}>
TILESIM_INLINE void peeled_loop(unsigned count, auto&& body) {
  static_assert(Options.peel_front + Options.peel_back <= MinIters,
                "more trips are peeled than the loop is sure to have");
  detail::staggered_loop<MinIters, (MinIters > 1 ? Options : loop_options{})>(count, body);
}

template <unsigned MinIters, loop_options Options, bool Pipelined>
TILESIM_INLINE void peeled_pipelined_loop(unsigned count, auto&& body) {
  peeled_loop<MinIters, Options>(count, body);
}

template <unsigned MinIters, loop_options Options = loop_options{}>
TILESIM_INLINE void pipelined_loop(unsigned count, auto&& body) {
  peeled_loop<MinIters, Options>(count, body);
}

template <unsigned MinIters, loop_options First = loop_options{},
          loop_options Second = loop_options{}>
TILESIM_INLINE void pipelined_loops(unsigned count, auto&& first, auto&& second) {
  detail::staggered_loop<MinIters, First, Second>(count, first, second);
}

template <unsigned MinIters, loop_options First = loop_options{},
          loop_options Second = loop_options{}, loop_options Third = loop_options{}>
TILESIM_INLINE void pipelined_loops(unsigned count, auto&& first, auto&& second, auto&& third) {
  detail::staggered_loop<MinIters, First, Second, Third>(count, first, second, third);
}

/// Counts from 0 to one less than `Max`, or than its constructor's argument, and starts again.
template <unsigned Max = ~0U>
class circular_index {
 public:
  TILESIM_INLINE constexpr circular_index()
    requires(Max != ~0U)
  = default;
  TILESIM_INLINE constexpr circular_index(unsigned max)
    requires(Max == ~0U)
      : max_(max) {}

  TILESIM_INLINE constexpr operator unsigned() const { return index_; }
  TILESIM_INLINE circular_index& operator++() {
    if constexpr (Max == 2) index_ = 1 - index_;
    if constexpr (Max > 2) ::add_2d_byte(static_cast<char*>(nullptr), 0, max_ - 1, index_, 0);
    return *this;
  }
  TILESIM_INLINE circular_index operator++(int) {
    const circular_index before = *this;
    ++*this;
    return before;
  }

 private:
  addr_t index_ = 0;
  unsigned max_ = Max;
};

// Kernels reach for these under AMD's inner names.
namespace detail::utils {
using aie::circular_index, aie::unroll_for, aie::unroll_for_2d, aie::unroll_times,
    aie::unroll_times_2d;
}  // namespace detail::utils

// Only Chess pins a value to a register.
namespace utils {

enum class AIE_RegFile { Default, R, P, M, DC, DJ, DN, Vector, Accum };

template <unsigned Register = ~0U, AIE_RegFile = AIE_RegFile::Default, class T>
TILESIM_INLINE T locate_in_register(const T& value) {
  return value;
}

template <unsigned First = 0, unsigned Count, class T>
TILESIM_INLINE void locate_in_register(T (&)[Count]) {}

}  // namespace utils
}  // namespace aie
