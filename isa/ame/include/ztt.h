// Ztt from C and C++ with stock clang: instructions, CSRs, datatypes and ownership.
//
//   ZTT("msettyp m0, %0", "r"(ZTT_F32));
//   ZTT("mls.st m0, (%0), %1", "r"(a), "r"(stride_bytes));
//   unsigned long flags = ZTT_CSR_READ(amefflags);
#pragma once

#include "ztt_mnemonics.h"

/// Instructions that write no x register. After the text come its input operands, if any.
#define ZTT(text, ...) __asm__ volatile(text : : __VA_ARGS__ : "memory")

/// The value that an instruction writes to the x register %0. Its inputs start at %1.
#define ZTT_RESULT(text, ...)                                           \
  __extension__({                                                       \
    unsigned long ztt_result;                                           \
    __asm__ volatile(text : "=r"(ztt_result) : __VA_ARGS__ : "memory"); \
    ztt_result;                                                         \
  })

#define ZTT_CSR_READ(name) ZTT_RESULT("csrr %0, " #name, )
#define ZTT_CSR_WRITE(name, value) ZTT("csrw " #name ", %0", "r"((unsigned long)(value)))

// Datatype descriptors. Integers wrap and round to nearest, ties up. Floats round to nearest even.
#define ZTT_INT(bits) (0x40000000UL | (bits))
#define ZTT_UINT(bits) (0UL | (bits))
#define ZTT_F64 0x2c300140UL
#define ZTT_F32 0x20300120UL
#define ZTT_F16 0x14300110UL
#define ZTT_BF16 0x20300110UL
#define ZTT_E5M2 0x14300108UL
#define ZTT_E4M3 0x10100108UL

// OR these into an integer's descriptor,
#define ZTT_SATURATE (1UL << 29)
#define ZTT_INT_RNE (1UL << 27)
#define ZTT_INT_RDN (2UL << 27)
#define ZTT_INT_ROD (3UL << 27)
// and these into a float's.
#define ZTT_FLOAT_RTZ (1UL << 22)
#define ZTT_FLOAT_RDN (2UL << 22)
#define ZTT_FLOAT_RUP (3UL << 22)
#define ZTT_FLOAT_RMM (4UL << 22)
#define ZTT_FLOAT_RNO (5UL << 22)

/// Turns mstatus.MS on, and tries once to own the unit. Returns 1 if it does. M-mode only.
static inline int ztt_acquire(void) {
  ZTT("csrs mstatus, %0", "r"(1UL << 25));
  return (int)(ZTT_RESULT("ame.acquire %0, zero", ) & 1);
}

static inline void ztt_release(void) { ZTT("ame.release", ); }

/// N, the rows and the columns of a square.
static inline unsigned long ztt_tile(void) { return ZTT_CSR_READ(amenlen); }
