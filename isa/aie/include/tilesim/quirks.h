// Where Peano's headers give other words than an intrinsic's name says. We give those words too,
// with one of these findings wherever a word that it changed is used.
#pragma once

#include "surprise.h"

namespace tilesim {

/// Returns `value`, with the finding if it is harmed and goes on to be used. Where the optimiser
/// can see that there is no harm, nothing else is left.
template <class T>
TILESIM_INLINE T warn_if(bool is_harmed, Surprise surprise, T value) {
  const T checked = judged(surprise, [](T, bool harm) { return harm; }, value, is_harmed);
  return __builtin_constant_p(is_harmed) && !is_harmed ? value : checked;
}

}  // namespace tilesim

namespace tilesim::quirk {

// Arithmetic.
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
inline constexpr Surprise four_channels{
    "assumed-semantics", "the channels of 4x4_4x4_4ch are taken to be innermost, as on AIE2",
    "check the layout once on a device"};
inline constexpr Surprise sparse_only_declared{
    "vendor-quirk", "Peano only declares AIE2P's sparse multiplies, so its build will not link",
    "store the matrix with its zeros, or build with Chess"};

// Data movement.
inline constexpr Surprise outside_index{"vendor-quirk",
                                        "the index is outside the vector, so another part is taken",
                                        "count from 0, in parts of the size that is moved"};
inline constexpr Surprise only_declared{
    "vendor-quirk", "Peano only declares this for 1024 bits, so its build will not link",
    "take a 512-bit half first"};
inline constexpr Surprise first_byte{
    "vendor-quirk", "Peano puts only the first byte of this part, and counts the index in bytes",
    "cast the vector and the part to int4, and the result back"};
inline constexpr Surprise float_index{
    "vendor-quirk", "Peano counts this index in floats, and not in pairs as for other types",
    "cast extract_v2int32 of the same bits, which counts pairs"};
inline constexpr Surprise broadcast_pair{
    "vendor-quirk", "Peano's broadcast_elem of this type counts and repeats pairs of elements",
    "for one element, broadcast extract_elem(vector, index)"};
inline constexpr Surprise broadcast_word{
    "vendor-quirk", "on AIE2, Peano's broadcast_elem_s64 counts and repeats 32-bit words",
    "for 64 bits, write broadcast_v2s32(extract_v2int32(vector, index))"};
inline constexpr Surprise unextended_sign{
    "vendor-quirk", "Peano does not extend the sign of an element of a 64-bit vector",
    "take it from a 32-bit or a 512-bit vector"};
inline constexpr Surprise inserted_integer{
    "vendor-quirk", "Peano converts this float to an integer, and inserts that",
    "assign to vector[index]"};
inline constexpr Surprise extracted_integer{
    "vendor-quirk", "Peano reads this float's bits as an integer, and converts that",
    "read vector[index]"};
inline constexpr Surprise lost_word{"vendor-quirk", "Peano's concat of two words loses the first",
                                    "write (unsigned long long)high << 32 | low"};
inline constexpr Surprise sent_integer{"vendor-quirk",
                                       "Peano converts this float to an integer, and sends that",
                                       "send __builtin_bit_cast(int, value)"};
inline constexpr Surprise received_integer{"vendor-quirk",
                                           "Peano reads this word as an integer, and converts that",
                                           "write __builtin_bit_cast(float, get_ss())"};
inline constexpr Surprise ignored_enable{"vendor-quirk",
                                         "Peano ignores the enable of put_ms, and sends the value",
                                         "put the call under an if"};

/// Peano shifts each flag into the control word as it is. The arguments may include accumulators.
template <class Result>
TILESIM_INLINE Result with_flags(Result result, auto... arguments) {
  const auto excess_of = [](auto argument) __attribute__((always_inline)) {
    if constexpr (__is_convertible(decltype(argument), int)) return static_cast<int>(argument) & ~1;
    return 0;
  };
  const int excess = (excess_of(arguments) | ... | 0);
  return warn_if(excess != 0, wide_flag, result);
}

}  // namespace tilesim::quirk
