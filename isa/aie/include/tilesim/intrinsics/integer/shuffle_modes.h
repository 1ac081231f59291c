// The modes of shuffle(). T16_8x4 transposes 8x4 matrices of 16-bit elements; _lo and _hi are the
// halves of a result that takes both operands.
#pragma once

// clang-format off
inline constexpr int
    T8_64x2_lo = 0,   T8_64x2_hi = 1,   T16_32x2_lo = 2,  T16_32x2_hi = 3,
    T32_16x2_lo = 4,  T32_16x2_hi = 5,  T64_8x2_lo = 6,   T64_8x2_hi = 7,
    T128_4x2_lo = 8,  T128_4x2_hi = 9,  T256_2x2_lo = 10, T256_2x2_hi = 11,
    T128_2x4_lo = 12, T128_2x4_hi = 13, T64_2x8_lo = 14,  T64_2x8_hi = 15,
    T32_2x16_lo = 16, T32_2x16_hi = 17, T16_2x32_lo = 18, T16_2x32_hi = 19,
    T8_2x64_lo = 20,  T8_2x64_hi = 21,  T512_1x2_lo = 22, T512_1x2_hi = 23,
    T16_16x4_lo = 24, T16_16x4_hi = 25, T16_4x16_lo = 26, T16_4x16_hi = 27,
    T16_8x4 = 28,     T16_4x8 = 29,     T32_8x4_lo = 30,  T32_8x4_hi = 31,
    T32_4x8_lo = 32,  T32_4x8_hi = 33,  T32_4x4 = 34,     T8_8x8 = 35,
    T8_16x4 = 36,     T8_4x16 = 37,     T16_1x2_flip = 38, T16_4x4 = 39,
    T16_4x2 = 40,     T16_2x4 = 41,     T16_8x2 = 42,     T16_2x8 = 43,
    T16_16x2 = 44,    T16_2x16 = 45,    T8_8x4 = 46,      T8_4x8 = 47;

#if __AIE_ARCH__ == 21
inline constexpr int
    T32_8x2 = 48,     T32_2x8 = 49,     T64_4x2 = 50,       T64_2x4 = 51,
    T16_8x8_lo = 52,  T16_8x8_hi = 53,  T32_1x16_flip = 54, T8_1x4_flip = 55;

inline constexpr int
    T8_64x2 = T8_64x2_lo,   T16_32x2 = T16_32x2_lo, T32_16x2 = T32_16x2_lo, T64_8x2 = T64_8x2_lo,
    T128_4x2 = T128_4x2_lo, T256_2x2 = T256_2x2_lo, T128_2x4 = T128_2x4_lo, T64_2x8 = T64_2x8_lo,
    T32_2x16 = T32_2x16_lo, T16_2x32 = T16_2x32_lo, T8_2x64 = T8_2x64_lo,   T512_1x2 = T512_1x2_lo,
    T16_16x4 = T16_16x4_lo, T16_4x16 = T16_4x16_lo, T32_8x4 = T32_8x4_lo,   T32_4x8 = T32_4x8_lo;
#endif

// The older names, for interleaving and its inverse.
#define TILESIM_INTERLEAVE(widths, unzip, zip)                                       \
  inline constexpr int DINTLV_lo_##widths = unzip##_lo, DINTLV_hi_##widths = unzip##_hi, \
                       INTLV_lo_##widths = zip##_lo, INTLV_hi_##widths = zip##_hi;
TILESIM_INTERLEAVE(8o16, T8_64x2, T8_2x64)
TILESIM_INTERLEAVE(16o32, T16_32x2, T16_2x32)
TILESIM_INTERLEAVE(32o64, T32_16x2, T32_2x16)
TILESIM_INTERLEAVE(64o128, T64_8x2, T64_2x8)
TILESIM_INTERLEAVE(128o256, T128_4x2, T128_2x4)
TILESIM_INTERLEAVE(256o512, T256_2x2, T256_2x2)
TILESIM_INTERLEAVE(512o1024, T512_1x2, T512_1x2)
#undef TILESIM_INTERLEAVE
// clang-format on
