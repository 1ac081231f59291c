// Sums of integer accumulators, on the multiplier's adder.
#pragma once

#include "../../multiply_modes.h"
#include "../../quirks.h"
#include "native.h"
#include "refused.h"

namespace tilesim {

/// The control bits that say how the accumulators enter a sum.
TILESIM_INLINE unsigned accumulator_bits(int zero_first, int shift_first, int negate_first,
                                         int negate_second) {
  return (zero_first & 1) * control::zero_first | (shift_first & 1) * control::shift_first |
         (negate_first & 1) * control::negate_first | (negate_second & 1) * control::negate_second;
}

}  // namespace tilesim

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_SUM(Acc, name, negated)                                                         \
  TILESIM_INLINE Acc name(Acc a, Acc b) { return tilesim::op::add_acc<Acc>(a, b, negated); }    \
  TILESIM_INLINE Acc name##_conf(Acc a, Acc b, int zero_a, int shift16, int sub_a, int sub_b) { \
    const unsigned word = tilesim::accumulator_bits(zero_a, shift16, sub_a, sub_b);             \
    const Acc sum = tilesim::op::add_acc<Acc>(a, b, word ^ (negated));                          \
    return tilesim::quirk::with_flags(sum, zero_a, shift16, sub_a, sub_b);                      \
  }
#define TILESIM_SUMS(Acc)                                                  \
  TILESIM_SUM(Acc, add, 0U)                                                \
  TILESIM_SUM(Acc, sub, tilesim::control::negate_second)                   \
  TILESIM_INLINE Acc neg(Acc a) { return sub_conf(a, a, 1, 0, 0, 0); }     \
  TILESIM_INLINE Acc neg_conf(Acc a, int zero_a, int shift16, int sub_a) { \
    return add_conf(a, Acc{}, zero_a, shift16, sub_a ^ 1, 0);              \
  }
// NOLINTEND(bugprone-macro-parentheses)

TILESIM_SUMS(v16acc64)
#if __AIE_ARCH__ == 20
TILESIM_SUMS(v32acc32)
TILESIM_SUM(v32acc32, negadd, tilesim::control::negate_first | tilesim::control::negate_second)
TILESIM_SUM(v16acc64, negadd, tilesim::control::negate_first | tilesim::control::negate_second)
#else
TILESIM_SUMS(v64acc32)
TILESIM_SUMS(v32acc64)
TILESIM_NOT_PEANOS(negadd, "only AIE2 has it; call neg(add(a, b))")
TILESIM_NOT_PEANOS(negadd_conf, "only AIE2 has it; give sub_acc1 and sub_acc2 to add_conf")
#endif
TILESIM_NOT_PEANOS(negsub, "Peano has none; call sub(b, a)")
TILESIM_NOT_PEANOS(negsub_conf, "Peano has none; give sub_acc1 to add_conf")
#undef TILESIM_SUMS
#undef TILESIM_SUM
