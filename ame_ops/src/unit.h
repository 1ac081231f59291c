// The matrix instructions that the kernels share. Register numbers must be constants at any
// optimisation level, so these are macros.
#pragma once

#include "call.h"
#include "ztt.h"

/// m12 to m15 have the output's type, and carry C to and from the accumulators.
enum { sums = 12, spare = 13 };
/// m6 holds nothing for long wherever a matrix is smaller than a tile. Between uses it has the
/// input's type.
enum { piece = 6 };

/// Lines in memory, `pitch` bytes apart.
struct view {
  char* at;
  long pitch;
};

// NOLINTBEGIN(bugprone-branch-clone): the check does not read assembly.
#define TRANSFER(direction, reg, is_transposed, place)                                \
  do {                                                                                \
    const struct view where = place;                                                  \
    if (is_transposed) {                                                              \
      ZTT(direction ".tst m%0, (%1), %2", "i"(reg), "r"(where.at), "r"(where.pitch)); \
    } else {                                                                          \
      ZTT(direction ".st m%0, (%1), %2", "i"(reg), "r"(where.at), "r"(where.pitch));  \
    }                                                                                 \
  } while (0)
// NOLINTEND(bugprone-branch-clone)
#define LOAD(reg, is_transposed, place) TRANSFER("mls", reg, is_transposed, place)
#define STORE(reg, is_transposed, place) TRANSFER("mss", reg, is_transposed, place)

/// Two maps number these CSRs differently. So that one archive serves both, the linker fills the
/// number in, from a symbol that checks.c defines weakly.
#define TO_CSR(mnemonic, name, value)                                      \
  ZTT(".reloc ., R_RISCV_LO12_I, ame_ops_" #name "\n\t" mnemonic " 0, %0", \
      "r"((unsigned long)(value)))
#define SET_SCALAR_TYPE(type) TO_CSR("csrw", amestype, type)
#define RAISE_FLAGS(flags) TO_CSR("csrs", amefflags, flags)

#define SET_TYPE(reg, type) ZTT("msettyp m%0, %1", "i"(reg), "r"(type))
#define SET_TYPES(registers, type) \
  ZTT(".irp reg, " registers "\n\tmsettyp \\reg, %0\n\t.endr", "r"(type))
/// This clears them too, and at a stroke, where mzero takes a pass through the lanes.
#define SET_ACCUMULATOR_TYPES(type) \
  ZTT(".irp reg, acc0, acc1, acc2, acc3\n\tasettyp \\reg, %0\n\t.endr", "r"(type))
#define FILL(reg, type, bits) \
  ZTT("msettyp m%0, %1\n\tmbcast.m.x m%0, %2, %1", "i"(reg), "r"(type), "r"((unsigned long)(bits)))
#define FILL_WITH_NANS(reg, type) FILL(reg, type, -1L)

#define ELEMENTWISE(mnemonic, to, a, b) ZTT(mnemonic " m%0, m%1, m%2", "i"(to), "i"(a), "i"(b))
/// The scalar has the type in amestype.
#define WITH_SCALAR(mnemonic, to, scalar, from) \
  ZTT(mnemonic " m%0, %1, m%2", "i"(to), "r"((unsigned long)(scalar)), "i"(from))
#define ROW_NUMBERS(reg, type) ZTT("msettyp m%0, %1\n\tmrowid.ew m%0", "i"(reg), "r"(type))

/// These two make a term (+0) * (-0) where the mask is negative.
#define MASK_TO_ZERO(reg, mask) ELEMENTWISE("mselge.ew", reg, mask, reg)
#define MASK_TO(reg, mask, value) ELEMENTWISE("mcmovlt.ew", reg, mask, value)

#define MULTIPLY(acc, rows, columns) \
  ZTT("mmulbtacc.2d acc%0, m%1, m%2", "i"(acc), "i"(rows), "i"(columns))
#define CLEAR(acc) ZTT("mzero.2d.acc acc%0", "i"(acc))
#define TO_ACCUMULATOR(acc, reg) ZTT("mmov.a.m acc%0, m%1", "i"(acc), "i"(reg))
#define FROM_ACCUMULATOR(reg, acc) ZTT("mmov.m.a m%0, acc%1", "i"(reg), "i"(acc))

#define EACH_OF_FOUR(ACTION) \
  ACTION(0);                 \
  ACTION(1);                 \
  ACTION(2);                 \
  ACTION(3)
