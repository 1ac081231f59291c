// Spellings that other compilers or targets have, and Peano lacks. Each is an error that says what
// to write.
#pragma once

#include "../../types.h"

/// A name that Chess or the other target has. A call is an error that says what to write instead.
#define TILESIM_NOT_PEANOS(name, advice) \
  template <class... Arguments>          \
  __attribute__((unavailable(advice))) int name(Arguments...);

#define TILESIM_REFUSED(advice) __attribute__((unavailable("Peano lacks it: " advice)))

#define TILESIM_CHESS(mode) extern const int shuffle_##mode TILESIM_REFUSED("write " #mode);
// clang-format off
TILESIM_CHESS(T8_64x2_lo)    TILESIM_CHESS(T8_64x2_hi)    TILESIM_CHESS(T16_32x2_lo)
TILESIM_CHESS(T16_32x2_hi)   TILESIM_CHESS(T32_16x2_lo)   TILESIM_CHESS(T32_16x2_hi)
TILESIM_CHESS(T64_8x2_lo)    TILESIM_CHESS(T64_8x2_hi)    TILESIM_CHESS(T128_4x2_lo)
TILESIM_CHESS(T128_4x2_hi)   TILESIM_CHESS(T256_2x2_lo)   TILESIM_CHESS(T256_2x2_hi)
TILESIM_CHESS(T128_2x4_lo)   TILESIM_CHESS(T128_2x4_hi)   TILESIM_CHESS(T64_2x8_lo)
TILESIM_CHESS(T64_2x8_hi)    TILESIM_CHESS(T32_2x16_lo)   TILESIM_CHESS(T32_2x16_hi)
TILESIM_CHESS(T16_2x32_lo)   TILESIM_CHESS(T16_2x32_hi)   TILESIM_CHESS(T8_2x64_lo)
TILESIM_CHESS(T8_2x64_hi)    TILESIM_CHESS(T512_1x2_lo)   TILESIM_CHESS(T512_1x2_hi)
TILESIM_CHESS(T16_16x4_lo)   TILESIM_CHESS(T16_16x4_hi)   TILESIM_CHESS(T16_4x16_lo)
TILESIM_CHESS(T16_4x16_hi)   TILESIM_CHESS(T16_8x4)       TILESIM_CHESS(T16_4x8)
TILESIM_CHESS(T32_8x4_lo)    TILESIM_CHESS(T32_8x4_hi)    TILESIM_CHESS(T32_4x8_lo)
TILESIM_CHESS(T32_4x8_hi)    TILESIM_CHESS(T32_4x4)       TILESIM_CHESS(T8_8x8)
TILESIM_CHESS(T8_16x4)       TILESIM_CHESS(T8_4x16)       TILESIM_CHESS(T16_1x2_flip)
TILESIM_CHESS(T16_4x4)       TILESIM_CHESS(T16_4x2)       TILESIM_CHESS(T16_2x4)
TILESIM_CHESS(T16_8x2)       TILESIM_CHESS(T16_2x8)       TILESIM_CHESS(T16_16x2)
TILESIM_CHESS(T16_2x16)      TILESIM_CHESS(T8_8x4)        TILESIM_CHESS(T8_4x8)
#if __AIE_ARCH__ == 21
TILESIM_CHESS(T32_8x2)       TILESIM_CHESS(T32_2x8)       TILESIM_CHESS(T64_4x2)
TILESIM_CHESS(T64_2x4)       TILESIM_CHESS(T16_8x8_lo)    TILESIM_CHESS(T16_8x8_hi)
TILESIM_CHESS(T32_1x16_flip) TILESIM_CHESS(T8_1x4_flip)
#endif
// clang-format on
#undef TILESIM_CHESS

#define TILESIM_FUNCTION(name, advice) TILESIM_NOT_PEANOS(name, "Peano lacks it: " advice)
#define TILESIM_RESIZE(prefix, name)                         \
  TILESIM_FUNCTION(to_##name, "write " #prefix "_to_" #name) \
  TILESIM_FUNCTION(to_##name##_conf, "write " #prefix "_to_" #name)
#define TILESIM_SRS(count, bits) \
  TILESIM_RESIZE(srs, v##count##int##bits) TILESIM_RESIZE(srs, v##count##uint##bits)
                                        TILESIM_SRS(32, 8) TILESIM_SRS(16, 16) TILESIM_SRS(32, 16)
                                            TILESIM_SRS(8, 32) TILESIM_SRS(16, 32) TILESIM_RESIZE(
                                                ups, v16acc32) TILESIM_RESIZE(ups, v32acc32)
                                                TILESIM_RESIZE(ups, v8acc64)
                                                    TILESIM_RESIZE(ups, v16acc64) TILESIM_FUNCTION(
                                                        pack_conf, "call set_satmode, then pack")

#if __AIE_ARCH__ == 21
                                                        TILESIM_SRS(64, 8) TILESIM_RESIZE(ups,
                                                                                          v64acc32)
                                                            TILESIM_RESIZE(ups, v32acc64)
                                                                TILESIM_FUNCTION(
                                                                    set_u64,
                                                                    "on AIE2P, write set_uint64")
#else
                                                TILESIM_FUNCTION(ext_mask64,
                                                                 "on AIE2, write ext_u64")
                                                    TILESIM_FUNCTION(set_uint64,
                                                                     "on AIE2, write set_u64")
                                                        TILESIM_FUNCTION(
                                                            ext_v2float,
                                                            "on AIE2, cast ext_v2int32")
                                                            TILESIM_FUNCTION(
                                                                extract_v2float,
                                                                "on AIE2, cast "
                                                                "extract_"
                                                                "v2int32") float ext_elem(v16float,
                                                                                          int,
                                                                                          int = 0)
                                                                TILESIM_REFUSED(
                                                                    "on AIE2, write "
                                                                    "extract_elem");
v16float upd_elem(v16float, int, float) TILESIM_REFUSED("on AIE2, write insert");
#endif
#undef TILESIM_SRS
#undef TILESIM_RESIZE
#undef TILESIM_FUNCTION
#undef TILESIM_REFUSED
