// The typed intrinsics that ruyisdk/AME-operator takes from a fork of GCC, for stock clang.
//
// Stock clang cannot allocate matrix registers, so each value lives in a slot of a static pool, and
// each intrinsic loads its operands and saves its result. Words and flags are exact, and values
// survive copies and calls. The cycles are those of unoptimised code: to tune, use ztt.h.
//
// C cannot tell when a value dies, so the slots that have long gone unused are taken again. Using a
// value that lost its slot ends in a breakpoint trap, never in wrong words.
#pragma once

#include "ztt.h"

/// The size of the pool. Every file of a program must agree on it.
#ifndef ZTT_POOL_BYTES
#define ZTT_POOL_BYTES (4UL << 20)
#endif
#define ZTT_MAX_SLOTS 4096

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): these are a compiler's.
struct __ztt_value {
  unsigned long slot, made;
};

struct __ztt_pool {
  unsigned long now;  // Counts the values made and used.
  unsigned long hand, slots, slot_bytes;
  unsigned long made[ZTT_MAX_SLOTS], used[ZTT_MAX_SLOTS];
  unsigned char bytes[ZTT_POOL_BYTES] __attribute__((aligned(64)));
};
__attribute__((weak)) struct __ztt_pool __ztt_values;

/// Where a value is kept.
static inline unsigned char* __ztt_use(struct __ztt_value value) {
  struct __ztt_pool* pool = &__ztt_values;
  if (pool->made[value.slot] != value.made) __builtin_debugtrap();  // Raise ZTT_POOL_BYTES.
  pool->used[value.slot] = ++pool->now;
  return pool->bytes + value.slot * pool->slot_bytes;
}

/// Makes a value of what m0 holds.
static inline struct __ztt_value __ztt_save_m0(void) {
  struct __ztt_pool* pool = &__ztt_values;
  if (pool->slots == 0) {
    pool->slot_bytes = 4 * ztt_tile() * ztt_tile();
    const unsigned long fit = ZTT_POOL_BYTES / pool->slot_bytes;
    // As with the fork's profile, a value is one register of 32-bit units.
    if (ZTT_CSR_READ(ameudsz) != 32 || fit < 8) __builtin_debugtrap();
    pool->slots = fit < ZTT_MAX_SLOTS ? fit : ZTT_MAX_SLOTS;
    pool->now = pool->slots;
  }
  do {
    pool->hand = pool->hand + 1 == pool->slots ? 0 : pool->hand + 1;
  } while (pool->now - pool->used[pool->hand] < pool->slots - pool->slots / 4);
  const struct __ztt_value value = {pool->hand, pool->now + 1};
  pool->made[value.slot] = value.made;
  ZTT("mss.1r m0, %0", "r"(__ztt_use(value)));
  return value;
}

#define __ZTT_RESTORE(reg, type, value) \
  ZTT("msettyp " reg ", %0\n\tmls.1r " reg ", %1", "r"(type), "r"(__ztt_use(value)))

#ifdef __cplusplus
#define __ZTT_OVERLOAD static inline __attribute__((unused))
#else
#define __ZTT_OVERLOAD static inline __attribute__((overloadable, unused))
#endif

#define __ZTT_TYPE(name)      \
  typedef struct {            \
    struct __ztt_value value; \
  } __riscv_ztt_##name##_t;

/// A value of an M register, with its load and its store.
#define __ZTT_MATRIX(name, element, type)                                               \
  __ZTT_TYPE(name)                                                                      \
  static inline __riscv_ztt_##name##_t __riscv_ztt_mls_rm_##name(const element* from) { \
    ZTT("msettyp m0, %0\n\tmls.rm m0, %1", "r"(type), "r"(from));                       \
    const __riscv_ztt_##name##_t result = {__ztt_save_m0()};                            \
    return result;                                                                      \
  }                                                                                     \
  __ZTT_OVERLOAD void __riscv_ztt_mss_rm(element* to, __riscv_ztt_##name##_t matrix) {  \
    __ZTT_RESTORE("m0", type, matrix.value);                                            \
    ZTT("mss.rm m0, %0", "r"(to));                                                      \
  }

/// A value of an accumulator. Values never change, so a copy to or from M shares the slot.
#define __ZTT_ACCUMULATOR(name)                                                    \
  __ZTT_TYPE(name##_accx1)                                                         \
  static inline __riscv_ztt_##name##_accx1_t __riscv_ztt_mcopy_m2a_##name##_accx1( \
      __riscv_ztt_##name##_1x1_t matrix) {                                         \
    const __riscv_ztt_##name##_accx1_t result = {matrix.value};                    \
    return result;                                                                 \
  }                                                                                \
  static inline __riscv_ztt_##name##_1x1_t __riscv_ztt_mcopy_a2m_##name##_1x1(     \
      __riscv_ztt_##name##_accx1_t sum) {                                          \
    const __riscv_ztt_##name##_1x1_t result = {sum.value};                         \
    return result;                                                                 \
  }

#define __ZTT_PRODUCT(name, sum_type, left, right, type)                                       \
  __ZTT_OVERLOAD __riscv_ztt_##name##_accx1_t __riscv_ztt_mmulacc_2d_##name##_accx1(           \
      __riscv_ztt_##name##_accx1_t sum, __riscv_ztt_##left##_t a, __riscv_ztt_##right##_t b) { \
    __ZTT_RESTORE("m0", sum_type, sum.value);                                                  \
    __ZTT_RESTORE("m1", type, a.value);                                                        \
    __ZTT_RESTORE("m2", type, b.value);                                                        \
    ZTT("asettyp acc0, %0\n\tmmov.a.m acc0, m0", "r"(sum_type));                               \
    ZTT("mmulacc.2d acc0, m1, m2\n\tmmov.m.a m0, acc0", );                                     \
    const __riscv_ztt_##name##_accx1_t result = {__ztt_save_m0()};                             \
    return result;                                                                             \
  }

__ZTT_MATRIX(i32_rnu_1x1, __INT32_TYPE__, ZTT_INT(32))
__ZTT_MATRIX(i8_rnu_1x4, __INT8_TYPE__, ZTT_INT(8))
__ZTT_MATRIX(i8_rnu_4x1, __INT8_TYPE__, ZTT_INT(8))
__ZTT_MATRIX(u8_rnu_1x4, __UINT8_TYPE__, ZTT_UINT(8))
__ZTT_MATRIX(u8_rnu_4x1, __UINT8_TYPE__, ZTT_UINT(8))
__ZTT_MATRIX(f32_rne_1x1, float, ZTT_F32)
__ZTT_MATRIX(bf16_rne_1x2, __bf16, ZTT_BF16)
__ZTT_MATRIX(bf16_rne_2x1, __bf16, ZTT_BF16)

__ZTT_ACCUMULATOR(i32_rnu)
__ZTT_ACCUMULATOR(f32_rne)

__ZTT_PRODUCT(i32_rnu, ZTT_INT(32), i32_rnu_1x1, i32_rnu_1x1, ZTT_INT(32))
__ZTT_PRODUCT(i32_rnu, ZTT_INT(32), i8_rnu_1x4, i8_rnu_4x1, ZTT_INT(8))
__ZTT_PRODUCT(i32_rnu, ZTT_INT(32), u8_rnu_1x4, u8_rnu_4x1, ZTT_UINT(8))
__ZTT_PRODUCT(f32_rne, ZTT_F32, f32_rne_1x1, f32_rne_1x1, ZTT_F32)
__ZTT_PRODUCT(f32_rne, ZTT_F32, bf16_rne_1x2, bf16_rne_2x1, ZTT_BF16)
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
