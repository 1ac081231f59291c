// Table gathers: each load reads eight bytes at each of four addresses held in a vector.
#pragma once

#include "accumulate.h"

#define TILESIM_GATHERS(bits)                                        \
  TILESIM_INLINE v8int32 load_4x##bits##_lo(v8int32 addresses) {     \
    return tilesim::op::gather<v8int32>(addresses, 0U, bits##U / 8); \
  }                                                                  \
  TILESIM_INLINE v8int32 load_4x##bits##_hi(v8int32 addresses) {     \
    return tilesim::op::gather<v8int32>(addresses, 1U, bits##U / 8); \
  }

TILESIM_GATHERS(16)
TILESIM_GATHERS(32)
TILESIM_GATHERS(64)
#undef TILESIM_GATHERS

/// Of each four byte offsets, two go into the first copy of the table and two into the second.
TILESIM_INLINE v16int32 lut_pointer(const void* lut1, const void* lut2, v16int32 offsets) {
  const v16int32 first = v16int32{} + (int)(uintptr_t)lut1,
                 second = v16int32{} + (int)(uintptr_t)lut2;
  return offsets + __builtin_shufflevector(first, second, 0, 1, 18, 19, 4, 5, 22, 23, 8, 9, 26, 27,
                                           12, 13, 30, 31);
}
TILESIM_INLINE v16uint32 lut_pointer(const void* lut1, const void* lut2, v16uint32 offsets) {
  return (v16uint32)lut_pointer(lut1, lut2, (v16int32)offsets);
}

namespace tilesim::floating {

/// The entries of the lower or upper eight offsets.
template <unsigned index, class Offsets>
TILESIM_INLINE v16int32 gather_half(const void* lut1, const void* lut2, Offsets offsets,
                                    unsigned entry_bytes) {
  const v8int32 addresses = half<index>((v16int32)lut_pointer(lut1, lut2, offsets));
  return joined(op::gather<v8int32>(addresses, 0U, entry_bytes),
                op::gather<v8int32>(addresses, 1U, entry_bytes));
}

}  // namespace tilesim::floating

// NOLINTBEGIN(bugprone-macro-parentheses)
/// read_lut16_2 gives the 16-bit entries of the third four offsets.
#define TILESIM_READ(bits, V, Offsets, quarter)                                   \
  TILESIM_INLINE V read_lut##bits##_##quarter(const void* lut1, const void* lut2, \
                                              Offsets offsets) {                  \
    const auto addresses =                                                        \
        extract_v8int32((v16int32)lut_pointer(lut1, lut2, offsets), quarter / 2); \
    return (V)tilesim::op::gather<v8int32>(addresses, quarter % 2U, bits##U / 8); \
  }
#define TILESIM_READS(...)     \
  TILESIM_READ(__VA_ARGS__, 0) \
  TILESIM_READ(__VA_ARGS__, 1) \
  TILESIM_READ(__VA_ARGS__, 2) \
  TILESIM_READ(__VA_ARGS__, 3)
#define TILESIM_TABLE_LOADS(name, V, Offsets, entry_bytes)                                    \
  TILESIM_INLINE void load_lut_##name(const void* lut1, const void* lut2, Offsets offsets,    \
                                      V& v1) {                                                \
    v1 = (V)tilesim::floating::gather_half<0>(lut1, lut2, offsets, entry_bytes);              \
  }                                                                                           \
  TILESIM_INLINE void load_lut_2x_##name(const void* lut1, const void* lut2, Offsets offsets, \
                                         V& v1, V& v2) {                                      \
    load_lut_##name(lut1, lut2, offsets, v1);                                                 \
    v2 = (V)tilesim::floating::gather_half<1>(lut1, lut2, offsets, entry_bytes);              \
  }
#define TILESIM_TABLE_LOADS_BY(Offsets)            \
  TILESIM_READS(16, v32int8, Offsets)              \
  TILESIM_READS(32, v16int16, Offsets)             \
  TILESIM_READS(64, v8int32, Offsets)              \
  TILESIM_TABLE_LOADS(int8, v64int8, Offsets, 2)   \
  TILESIM_TABLE_LOADS(int16, v32int16, Offsets, 4) \
  TILESIM_TABLE_LOADS(int32, v16int32, Offsets, 8) \
  TILESIM_TABLE_LOADS(float, v32bfloat16, Offsets, 8)
// NOLINTEND(bugprone-macro-parentheses)

TILESIM_TABLE_LOADS_BY(v16int32)
TILESIM_TABLE_LOADS_BY(v16uint32)
#undef TILESIM_READ
#undef TILESIM_READS
#undef TILESIM_TABLE_LOADS
#undef TILESIM_TABLE_LOADS_BY
