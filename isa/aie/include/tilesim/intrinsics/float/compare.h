// Comparing f32 vectors. No instruction does, so Peano subtracts, narrows the difference to bf16
// under the current rounding mode, and compares that with zero.
#pragma once

#include "accumulate.h"
#include "convert.h"

namespace tilesim::floating {

TILESIM_INLINE v32bfloat16 difference(v16float a, v16float b) {
  // No mode changes a sign, so this narrowing is no case of default-rounding.
  const auto wide = op::sub_f_quiet<v16accfloat>((v16accfloat)a, (v16accfloat)b);
  return ::concat(op::to_bf16_limb<v16bfloat16>(wide), v16bfloat16{});
}

TILESIM_INLINE v16float without_sign(v16float a) {
  return (v16float)::band((v16uint32)a, ::broadcast_u32(0x7FFFFFFF));
}

/// What Peano takes for |a| in places. It makes -1.0f into 4.0f.
TILESIM_INLINE v16float integer_abs(v16float a) { return (v16float)::abs((v16int32)a); }

// These two serve only to judge a comparison, as IEEE would make it.

/// Integers in the order of the floats.
TILESIM_INLINE v16int32 rank(v16float a) {
  const v16int32 magnitude = (v16int32)a & 0x7FFFFFFF;
  return (v16int32)a < 0 ? -magnitude : magnitude;
}

/// All ones where neither is a NaN.
TILESIM_INLINE v16int32 ordered(v16float a, v16float b) {
  return ((v16int32)a & 0x7FFFFFFF) <= 0x7F800000 & ((v16int32)b & 0x7FFFFFFF) <= 0x7F800000;
}

enum class Relation { less, greater, at_least };

template <Relation relation, class V>
TILESIM_INLINE unsigned compared(V a, V b) {
  if constexpr (relation == Relation::less) return ::lt(a, b);
  if constexpr (relation == Relation::greater) return ::gt(a, b);
  if constexpr (relation == Relation::at_least) return ::ge(a, b) & 0xFFFF;
}

template <Relation relation>
TILESIM_INLINE unsigned lanes_where(v16float a, v16float b) {
  return marker::emulated_f32(compared<relation>(difference(a, b), v32bfloat16{}));
}

template <Relation relation>
TILESIM_INLINE unsigned judged_lanes(unsigned lanes, v16float a, v16float b) {
  const auto harm = [](unsigned device, v16float x, v16float y) {
    return ((device ^ compared<relation>(rank(x), rank(y))) & ::ltz(ordered(x, y))) != 0;
  };
  return judged(quirk::lost_difference, harm, lanes, a, b);
}

/// b where the relation holds, and a elsewhere. The vector is judged apart from the mask, so that
/// its unused lanes raise nothing.
template <Relation relation>
TILESIM_INLINE v16float picked(v16float a, v16float b, unsigned& mask) {
  const unsigned lanes = lanes_where<relation>(a, b);
  mask = judged_lanes<relation>(lanes, a, b);
  const auto harm = [](v16float device, v16float x, v16float y) {
    const v16int32 meant = ::sel(rank(x), rank(y), compared<relation>(rank(x), rank(y)));
    return (v16int32)(rank(device) != meant) & ordered(x, y);
  };
  return judged(quirk::lost_difference, harm, ::sel(a, b, lanes), a, b);
}

/// All ones where the integer abs puts |b| on the wrong side of a.
TILESIM_INLINE v16int32 misled_by_abs(v16float a, v16float b) {
  return (rank(a) < rank(integer_abs(b))) ^ (rank(a) < rank(without_sign(b)));
}

}  // namespace tilesim::floating

#define TILESIM_COMPARISON(name, relation)                                                \
  TILESIM_INLINE unsigned name(v16float a, v16float b) {                                  \
    using namespace tilesim::floating;                                                    \
    return judged_lanes<Relation::relation>(lanes_where<Relation::relation>(a, b), a, b); \
  }

// The _abs forms compare a with the integer abs of b on both targets, and pick from a and b.
#define TILESIM_EXTREME(name, compare, relation)                                                   \
  TILESIM_INLINE v16float name##_##compare(v16float a, v16float b, unsigned& mask) {               \
    return tilesim::floating::picked<tilesim::floating::Relation::relation>(a, b, mask);           \
  }                                                                                                \
  TILESIM_INLINE v16float name(v16float a, v16float b) {                                           \
    unsigned mask;                                                                                 \
    return name##_##compare(a, b, mask);                                                           \
  }                                                                                                \
  TILESIM_INLINE unsigned compare##_abs(v16float a, v16float b) {                                  \
    using namespace tilesim;                                                                       \
    const auto harm = [](unsigned, v16float x, v16float y) {                                       \
      return ltz(floating::misled_by_abs(x, y)) != 0;                                              \
    };                                                                                             \
    return judged(quirk::compared_with_integer_abs, harm, compare(a, floating::integer_abs(b)), a, \
                  b);                                                                              \
  }                                                                                                \
  TILESIM_INLINE v16float name##_abs(v16float a, v16float b) {                                     \
    using namespace tilesim;                                                                       \
    const auto harm = [](v16float, v16float x, v16float y) {                                       \
      return floating::misled_by_abs(x, y);                                                        \
    };                                                                                             \
    return judged(quirk::compared_with_integer_abs, harm,                                          \
                  sel(a, b, compare(a, floating::integer_abs(b))), a, b);                          \
  }

TILESIM_COMPARISON(lt, less)
TILESIM_COMPARISON(gt, greater)
TILESIM_COMPARISON(ge, at_least)
TILESIM_EXTREME(max, lt, less)
TILESIM_EXTREME(min, ge, at_least)
#undef TILESIM_EXTREME
#undef TILESIM_COMPARISON

TILESIM_INLINE v16float abs(v16float a) {
  using namespace tilesim;
  if constexpr (is_aie2p) return floating::without_sign(a);
  const auto harm = [](v16float device, v16float x) {
    return (v16int32)device != ((v16int32)x & 0x7FFFFFFF);
  };
  return judged(quirk::integer_abs, harm, floating::integer_abs(a), a);
}
