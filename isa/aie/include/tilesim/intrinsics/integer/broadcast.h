// Filling a vector from a scalar, a short vector or one of its own parts.
#pragma once

#include "elements.h"

namespace tilesim {

/// Copies bits, so that a float meets no arithmetic on the way.
template <class V, class Part>
TILESIM_INLINE V filled(Part part) {
  return (V)(Vector<BitsOf<Part>, sizeof(V)>{} + __builtin_bit_cast(BitsOf<Part>, part));
}

}  // namespace tilesim

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_BROADCAST_TO(name, ...)                                       \
  TILESIM_INLINE name broadcast_to_##name(tilesim::ElementOf<name> element) { \
    return tilesim::filled<name>(element);                                    \
  }                                                                           \
  template <tilesim::ShortVector Part>                                        \
  TILESIM_INLINE name broadcast_to_##name(Part part) {                        \
    return tilesim::filled<name>(part);                                       \
  }
TILESIM_VECTORS_512(TILESIM_BROADCAST_TO)
TILESIM_BROADCAST_TO(v16accfloat)
#undef TILESIM_BROADCAST_TO

#define TILESIM_BROADCAST_ZERO(name, ...) \
  TILESIM_INLINE name broadcast_zero_to_##name() { return name{}; }
TILESIM_VECTORS_512(TILESIM_BROADCAST_ZERO)
TILESIM_ACCUMULATORS_512(TILESIM_BROADCAST_ZERO)
TILESIM_ACCUMULATORS_1024(TILESIM_BROADCAST_ZERO)
TILESIM_ACCUMULATORS_2048(TILESIM_BROADCAST_ZERO)
#undef TILESIM_BROADCAST_ZERO

#define TILESIM_BROADCAST(suffix, name, element)                                               \
  TILESIM_INLINE name broadcast_##suffix(element value) { return broadcast_to_##name(value); } \
  TILESIM_INLINE name broadcast_zero_##suffix() { return name{}; }                             \
  TILESIM_INLINE name broadcast_one_##suffix() {                                               \
    constexpr element one = 1;                                                                 \
    return broadcast_to_##name(one);                                                           \
  }                                                                                            \
  TILESIM_INLINE name broadcast_one_to_##name() { return broadcast_one_##suffix(); }
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_BROADCAST(s8, v64int8, int8)
TILESIM_BROADCAST(u8, v64uint8, uint8)
TILESIM_BROADCAST(s16, v32int16, int16)
TILESIM_BROADCAST(u16, v32uint16, uint16)
TILESIM_BROADCAST(s32, v16int32, int32)
TILESIM_BROADCAST(u32, v16uint32, uint32)
TILESIM_BROADCAST(bfloat16, v32bfloat16, bfloat16)
TILESIM_BROADCAST(float, v16float, float)
#undef TILESIM_BROADCAST

TILESIM_INLINE v16int32 broadcast_v2s32(v2int32 pair) { return broadcast_to_v16int32(pair); }
TILESIM_INLINE v16uint32 broadcast_v2u32(v2uint32 pair) { return broadcast_to_v16uint32(pair); }
#if __AIE_ARCH__ == 20
TILESIM_INLINE v16int32 broadcast_s64(long long pair) { return tilesim::filled<v16int32>(pair); }
TILESIM_INLINE v16uint32 broadcast_u64(unsigned long long pair) {
  return tilesim::filled<v16uint32>(pair);
}
TILESIM_INLINE v16int32 broadcast_to_v16int32(unsigned long long pair) {
  return broadcast_s64(pair);
}
TILESIM_INLINE v16uint32 broadcast_to_v16uint32(unsigned long long pair) {
  return broadcast_u64(pair);
}
#else
TILESIM_INLINE v16int32 broadcast_s64(mask64 pair) { return broadcast_to_v16int32(pair); }
TILESIM_INLINE v16uint32 broadcast_u64(mask64 pair) { return broadcast_to_v16uint32(pair); }
#endif

template <tilesim::Register512 Whole, class V = tilesim::Native<Whole>>
  requires tilesim::Integers<V> || tilesim::Floats<V>
TILESIM_INLINE V broadcast_elem(Whole vector, int index) {
  using Lane = tilesim::LaneOf<V>;
  if constexpr (__is_same(Lane, bfloat16) || (__is_same(Lane, float) && tilesim::is_aie2p)) {
    using Pair = tilesim::Vector<Lane, 2 * sizeof(Lane)>;
    return tilesim::warn_if(true, tilesim::quirk::broadcast_pair,
                            tilesim::filled<V>(tilesim::extracted<Pair, V>(vector, index)));
  } else {
    return tilesim::filled<V>(tilesim::extracted<Lane, V>(vector, index));
  }
}

template <tilesim::Register512 Whole, class V = tilesim::Native<Whole>>
TILESIM_INLINE V broadcast_elem_s64(Whole vector, int index) {
  if constexpr (tilesim::is_aie2) {
    return tilesim::warn_if(true, tilesim::quirk::broadcast_word,
                            tilesim::filled<V>(tilesim::extracted<int32, V>(vector, index)));
  } else {
    return tilesim::filled<V>(tilesim::extracted<mask64, V>(vector, index));
  }
}

#if __AIE_ARCH__ == 21
template <tilesim::Register512 V>
TILESIM_INLINE tilesim::Native<V> broadcast_elem_128(V vector, int index) {
  return tilesim::op::broadcast_128<tilesim::Native<V>>(tilesim::native(vector), index);
}

TILESIM_INLINE v16acc64 clr16() { return v16acc64{}; }
TILESIM_INLINE v32acc64 clr32() { return v32acc64{}; }
TILESIM_INLINE v64acc32 clr64() { return v64acc32{}; }
#else
TILESIM_INLINE v16acc64 clr16() { return v16acc64{}; }
TILESIM_INLINE v32acc32 clr32() { return v32acc32{}; }
#endif
