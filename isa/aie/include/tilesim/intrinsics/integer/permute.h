// Moves between the lanes of 512-bit vectors.
#pragma once

#include "broadcast.h"
#include "shuffle_modes.h"

template <tilesim::Register512 V>
TILESIM_INLINE tilesim::Native<V> shuffle(V a, tilesim::Native<V> b, unsigned mode) {
  return tilesim::op::shuffle<tilesim::Native<V>>(tilesim::native(a), b, mode);
}

namespace tilesim {

/// The modes that put lanes of the second operand all through the result.
TILESIM_INLINE bool interleaves(unsigned mode) {
  return (mode - T128_2x4_lo <= T8_2x64_hi - T128_2x4_lo) | (mode == T512_1x2_hi) |
         (mode / 2 == T16_4x16_lo / 2) | (mode / 2 == T32_4x8_lo / 2);
}

/// Nonzero in the lanes that a shuffle takes from its second operand.
TILESIM_INLINE v16int32 from_second(unsigned mode) {
  return op::shuffle<v16int32>(v16int32{}, ~v16int32{}, mode);
}

template <class V>
TILESIM_INLINE V shuffled_broadcast(V copies, unsigned mode) {
  if constexpr (is_aie2) return op::shuffle<V>(copies, V{}, mode);  // As measured on silicon.
  return judged(
      {"assumed-semantics", "this mode reads past the broadcast, where zeros are taken to follow",
       "broadcast first, and pass both operands to shuffle"},
      [](V, unsigned mode) { return from_second(mode); }, op::shuffle<V>(copies, V{}, mode), mode);
}

}  // namespace tilesim

/// The second operand is undefined. The modes that unzip leave its lanes at the top, where a
/// multiply often ignores them, so those warn only if the lanes reach memory.
template <tilesim::Register512 Whole, class V = tilesim::Native<Whole>>
TILESIM_INLINE V shuffle(Whole a, unsigned mode) {
  if (__builtin_constant_p(mode) && !tilesim::interleaves(mode))
    return ::shuffle(a, tilesim::undefined<V>(), mode);
  return tilesim::judged(
      {"undefined-lanes", "this mode reads a second operand, which Peano leaves undefined",
       "pass both operands to shuffle"},
      [](V, unsigned mode) { return tilesim::from_second(mode); }, ::shuffle(a, V{}, mode), mode);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_SHUFFLED(suffix, V, Scalar)                              \
  TILESIM_INLINE V shuffle_##suffix(Scalar value, unsigned mode) {       \
    return tilesim::shuffled_broadcast(broadcast_##suffix(value), mode); \
  }
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_SHUFFLED(s8, v64int8, int)
TILESIM_SHUFFLED(u8, v64uint8, unsigned)
TILESIM_SHUFFLED(s16, v32int16, int)
TILESIM_SHUFFLED(u16, v32uint16, unsigned)
TILESIM_SHUFFLED(s32, v16int32, int)
TILESIM_SHUFFLED(u32, v16uint32, unsigned)
TILESIM_SHUFFLED(v2s32, v16int32, v2int32)
TILESIM_SHUFFLED(v2u32, v16uint32, v2uint32)
TILESIM_SHUFFLED(bfloat16, v32bfloat16, bfloat16)
TILESIM_SHUFFLED(float, v16float, float)
#if __AIE_ARCH__ == 20
TILESIM_SHUFFLED(s64, v16int32, long long)
TILESIM_SHUFFLED(u64, v16uint32, unsigned long long)
#else
TILESIM_SHUFFLED(s64, v16int32, mask64)
TILESIM_SHUFFLED(u64, v16uint32, mask64)
#endif
#undef TILESIM_SHUFFLED

template <tilesim::Register512 V>
TILESIM_INLINE tilesim::Native<V> shiftx(V a, tilesim::Native<V> b, int step, unsigned bytes) {
  return tilesim::op::shift_bytes<tilesim::Native<V>>(tilesim::native(a), b, step, bytes);
}

template <tilesim::Register512 V>
TILESIM_INLINE tilesim::Native<V> shift_bytes(V a, tilesim::Native<V> b, unsigned bytes) {
  return ::shiftx(a, b, 0, bytes);
}

template <tilesim::Register512 V>
  requires(!tilesim::Nibbles<tilesim::Native<V>>)
TILESIM_INLINE tilesim::Native<V> shift(V a, tilesim::Native<V> b, unsigned lanes) {
  return ::shift_bytes(a, b, lanes * sizeof(b[0]));
}

/// Drops the first element and appends one.
template <tilesim::Register512 V>
TILESIM_INLINE tilesim::Native<V> shiftl_elem(V vector,
                                              tilesim::ElementOf<tilesim::Native<V>> last) {
  return ::shift_bytes(vector, tilesim::filled<tilesim::Native<V>>(last), sizeof last);
}

/// Drops the last element and prepends one.
template <tilesim::Register512 V>
TILESIM_INLINE tilesim::Native<V> shiftr_elem(V vector,
                                              tilesim::ElementOf<tilesim::Native<V>> first) {
  return ::shift_bytes(tilesim::filled<tilesim::Native<V>>(first), vector, 64 - sizeof first);
}

/// b where the mask is set, and a elsewhere.
template <tilesim::Register512 V>
TILESIM_INLINE tilesim::Native<V> sel(V a, tilesim::Native<V> b,
                                      tilesim::MaskOf<tilesim::Native<V>> mask) {
  return tilesim::op::select<tilesim::Native<V>>(tilesim::native(a), b, mask);
}
