// The modes of shuffle(). T16_8x4 transposes 8x4 matrices of 16-bit elements; _lo and _hi are the
// halves of a result that takes both operands.
#pragma once

// Chess also gives each name a prefix.
#define TILESIM_MODE(name, number) inline constexpr int name = (number), shuffle_##name = name;

// clang-format off
TILESIM_MODE(T8_64x2_lo, 0)     TILESIM_MODE(T8_64x2_hi, 1)
TILESIM_MODE(T16_32x2_lo, 2)    TILESIM_MODE(T16_32x2_hi, 3)
TILESIM_MODE(T32_16x2_lo, 4)    TILESIM_MODE(T32_16x2_hi, 5)
TILESIM_MODE(T64_8x2_lo, 6)     TILESIM_MODE(T64_8x2_hi, 7)
TILESIM_MODE(T128_4x2_lo, 8)    TILESIM_MODE(T128_4x2_hi, 9)
TILESIM_MODE(T256_2x2_lo, 10)   TILESIM_MODE(T256_2x2_hi, 11)
TILESIM_MODE(T128_2x4_lo, 12)   TILESIM_MODE(T128_2x4_hi, 13)
TILESIM_MODE(T64_2x8_lo, 14)    TILESIM_MODE(T64_2x8_hi, 15)
TILESIM_MODE(T32_2x16_lo, 16)   TILESIM_MODE(T32_2x16_hi, 17)
TILESIM_MODE(T16_2x32_lo, 18)   TILESIM_MODE(T16_2x32_hi, 19)
TILESIM_MODE(T8_2x64_lo, 20)    TILESIM_MODE(T8_2x64_hi, 21)
TILESIM_MODE(T512_1x2_lo, 22)   TILESIM_MODE(T512_1x2_hi, 23)
TILESIM_MODE(T16_16x4_lo, 24)   TILESIM_MODE(T16_16x4_hi, 25)
TILESIM_MODE(T16_4x16_lo, 26)   TILESIM_MODE(T16_4x16_hi, 27)
TILESIM_MODE(T16_8x4, 28)       TILESIM_MODE(T16_4x8, 29)
TILESIM_MODE(T32_8x4_lo, 30)    TILESIM_MODE(T32_8x4_hi, 31)
TILESIM_MODE(T32_4x8_lo, 32)    TILESIM_MODE(T32_4x8_hi, 33)
TILESIM_MODE(T32_4x4, 34)       TILESIM_MODE(T8_8x8, 35)
TILESIM_MODE(T8_16x4, 36)       TILESIM_MODE(T8_4x16, 37)
TILESIM_MODE(T16_1x2_flip, 38)  TILESIM_MODE(T16_4x4, 39)
TILESIM_MODE(T16_4x2, 40)       TILESIM_MODE(T16_2x4, 41)
TILESIM_MODE(T16_8x2, 42)       TILESIM_MODE(T16_2x8, 43)
TILESIM_MODE(T16_16x2, 44)      TILESIM_MODE(T16_2x16, 45)
TILESIM_MODE(T8_8x4, 46)        TILESIM_MODE(T8_4x8, 47)

#if __AIE_ARCH__ == 21
TILESIM_MODE(T32_8x2, 48)       TILESIM_MODE(T32_2x8, 49)
TILESIM_MODE(T64_4x2, 50)       TILESIM_MODE(T64_2x4, 51)
TILESIM_MODE(T16_8x8_lo, 52)    TILESIM_MODE(T16_8x8_hi, 53)
TILESIM_MODE(T32_1x16_flip, 54) TILESIM_MODE(T8_1x4_flip, 55)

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
#undef TILESIM_MODE
// clang-format on
