// The names that every other part of the API speaks of.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../tilesim/intrinsics.h"

#define AIE_API_PLATFORM_VERSION 200
#define AIE_API_ML_VERSION (__AIE_ARCH__ * 10)

// AMD's API defines these for itself, and kernels borrow them.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define __aie_inline __attribute__((always_inline))
#define __aie_noinline __attribute__((noinline))
// NOLINTEND(bugprone-reserved-identifier)

/// Asks for the default accumulator of the operands' types.
struct accauto;
struct exact_acc32 {};
struct exact_acc64 {};

#if __AIE_ARCH__ == 21
struct cbfloat16 {
  bfloat16 real, imag;
};
#endif

// AMD's API turns complex vectors off under Peano, which has no intrinsics for them.
#ifndef __AIE_API_COMPLEX_VECTOR_SUPPORT__
#define __AIE_API_COMPLEX_VECTOR_SUPPORT__ 0  // NOLINT(bugprone-reserved-identifier)
#endif

namespace aie {

struct arch {
  enum ArchVersion : unsigned { AIE = 10, AIE_ML = 20, XDNA2 = 21, AIE_MLv2 = 22 };
  enum ArchGeneration : unsigned { Gen1 = 1, Gen2 = 2 };

  static constexpr auto version = ArchVersion(__AIE_ARCH__);
  static constexpr auto generation = Gen2;

  static constexpr bool is(tilesim::OneOf<ArchVersion> auto... choices) {
    return ((version == choices) || ...);
  }
  static constexpr bool is(tilesim::OneOf<ArchGeneration> auto... choices) {
    return ((generation == choices) || ...);
  }
};

enum class saturation_mode : unsigned { none = 0, saturate = 1, truncate = 1, symmetric = 3 };

enum class rounding_mode : unsigned {
  floor = 0,
  ceil = 1,
  symmetric_floor = 2,
  symmetric_ceil = 3,
  negative_inf = 8,
  positive_inf = 9,
  symmetric_zero = 10,
  symmetric_inf = 11,
  conv_even = 12,
  conv_odd = 13,
};

enum class AccumClass { Int, CInt, FP, CFP };

inline constexpr unsigned vector_decl_align = tilesim::widest_access;
inline constexpr std::size_t dynamic_extent = SIZE_MAX;
inline constexpr int max_shift = 59;
inline constexpr int min_shift = 0;

}  // namespace aie
