// Where Peano's headers give other words than an intrinsic's name says. We give those words too,
// with one of these findings wherever a word that it changed is used.
#pragma once

#include "surprise.h"

namespace tilesim::quirk {

inline constexpr Surprise wide_msc{
    "vendor-quirk",
    "with a 32-bit factor and a zero_acc that is not a constant 0, msc adds the product of that "
    "factor's high half where it should subtract it",
    "call the mac_conf form with sub_mul inverted"};
inline constexpr Surprise half_negated{
    "vendor-quirk", "sub_mul negates only eight of the sixteen terms of a 4x16_16x16 product",
    "leave sub_mul at 0, and choose between mul and negmul or between mac and msc"};
inline constexpr Surprise float_negadd{"vendor-quirk",
                                       "negadd of float accumulators gives b - a, and not -(a + b)",
                                       "call add_conf(a, b, 0, 1, 1)"};
inline constexpr Surprise second_accumulator{
    "vendor-quirk",
    "on AIE2P a float addmsc subtracts its second accumulator and an addmac adds it, whatever "
    "sub_acc2 says",
    "call mac or msc, and then add or sub"};
inline constexpr Surprise wrong_limbs{
    "vendor-quirk",
    "mac_4x8_8x4 of floats at low accuracy multiplies by the wrong bfloat16 parts of its factors",
    "call add(acc, mul_4x8_8x4_accuracy_low(a, b))"};
inline constexpr Surprise integer_abs{
    "vendor-quirk", "on AIE2, abs of a float is the integer abs of its bits, so -1 gives 4",
    "cast to uint32 and clear the sign bit with band or aie::bit_and"};
inline constexpr Surprise compared_with_integer_abs{
    "vendor-quirk", "this compares with the integer abs of a float's bits, which for -1 is 4",
    "clear the sign bit with band, and then call lt or ge"};
inline constexpr Surprise lost_difference{
    "vendor-quirk", "a float compare subtracts, and the adder lost the difference",
    "compare the bits as integers, after negating the magnitudes of negative floats"};
inline constexpr Surprise wide_flag{
    "vendor-quirk",
    "a sign or _conf flag is neither 0 nor 1, so on a device it sets other bits of the control "
    "word, which these words leave out",
    "pass a bool"};
inline constexpr Surprise short_factor{
    "assumed-semantics",
    "a factor has fewer elements than this mode reads; the rest are taken as 0",
    "pass a factor of the full length, or use only the lanes that the short one reaches"};

/// Peano shifts each flag into the control word as it is. The arguments may include accumulators.
template <class Result>
TILESIM_INLINE Result with_flags(Result result, auto... arguments) {
  const auto excess_of = [](auto argument) __attribute__((always_inline)) {
    if constexpr (__is_convertible(decltype(argument), int)) return static_cast<int>(argument) & ~1;
    return 0;
  };
  const int excess = (excess_of(arguments) | ... | 0);
  const Result checked =
      judged(wide_flag, [](Result, int bits) { return bits != 0; }, result, excess);
  return __builtin_constant_p(excess) && excess == 0 ? result : checked;
}

}  // namespace tilesim::quirk
