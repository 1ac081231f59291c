// The lane functions of the rows in include/tilesim/operations/float.inc.
#pragma once

#include <cstdint>

#include "isa/aie/context.hpp"

namespace tilesim::aie::floating {

using In = const Register&;
/// Bits of include/tilesim/float_controls.h.
using Controls = unsigned;

inline constexpr Notice floored_float{Notice::Kind::default_rounding,
                                      "a float was rounded down to bfloat16"};
inline constexpr Notice lost_bits{
    Notice::Kind::inexact_add, "a difference that IEEE arithmetic gets exactly lost its low bits"};
/// Any long sum loses a last bit here and there, so `lost_bits` is kept for differences that cancel
/// this many bits: what taking a bfloat16 limb of 2^n from a float leaves, or else far less.
inline constexpr int cancelled_by_a_limb = 8, cancelled_by_chance = 16;
/// Some kernels raise these on nearly every call, so inline code can raise them too.
inline constexpr std::array usual_notices{&floored_float, &lost_bits};

// convert.cpp
void to_bf16(Context&, Register& result, In a);
void to_bf16_limb(Context&, Register& result, In a);
void from_bf16(Context&, Register& result, In a);
void floor_bf16(Context&, Register& result, In a, int shift);
void fix_to_float(Context&, Register& result, std::int32_t a, int shift);
void float_to_fix(Context&, Register& result, std::uint32_t a, int shift);

// add.cpp
void add(Context&, Register& result, In a, In b);
void sub(Context&, Register& result, In a, In b);
void add_quiet(Context&, Register& result, In a, In b);
void sub_quiet(Context&, Register& result, In a, In b);
void add_conf(Context&, Register& result, In a, In b, Controls);
void neg(Context&, Register& result, In a);

// multiply.cpp: bfloat16, lane by lane and as 4x8 by 8x4 matrices.
void mul(Context&, Register& result, In a, In b, Controls);
void mac(Context&, Register& result, In a, In b, In first, Controls);
void addmac(Context&, Register& result, In a, In b, In first, In second, Controls);
void matrix_mul(Context&, Register& result, In a, In b, Controls);
void matrix_mac(Context&, Register& result, In a, In b, In first, Controls);
void matrix_addmac(Context&, Register& result, In a, In b, In first, In second, Controls);
void assume_complex_order(Context&, Register&);

// block.cpp: bfp16, with an exponent byte for every eight mantissas. `block` is 8 or 16.
void block_mantissas(Context&, Register& result, In a, unsigned block);
void block_exponents(Context&, Register& result, In a, unsigned block);
void regroup_mantissas(Context&, Register& result, In mantissas, In exponents);
void regroup_exponents(Context&, Register& result, In mantissas, In exponents);
void shuffle_exponents(Context&, Register& result, In a, In b, unsigned mode);
void block_mul(Context&, Register& result, In a, In a_exponents, In b, In b_exponents, Controls);
void block_mac(Context&, Register& result, In a, In a_exponents, In b, In b_exponents, In first,
               Controls);
void block_addmac(Context&, Register& result, In a, In a_exponents, In b, In b_exponents, In first,
                  In second, Controls);

// elementary.cpp
void exp2(Context&, Register& result, In a);
void tanh(Context&, Register& result, In a);
void inv(Context&, Register& result, std::uint32_t a);
void invsqrt(Context&, Register& result, std::uint32_t a);
void sqrt(Context&, Register& result, std::uint32_t a);

// gather.cpp
void gather(Context&, Register& result, In addresses, bool upper_half, unsigned entry_bytes);

// fifo.cpp. `at` is the stream's next byte, `held` counts the bytes that wait in the FIFO, and
// `block` is 8 or 16 for bfp16 and 0 for plain vectors.
void fifo_fill(Context&, Register& held_after, Pointer at, unsigned held);
void fifo_pop(Context&, Register& result, Pointer at, unsigned held, unsigned block);
void fifo_pop_exponents(Context&, Register& result, Pointer at, unsigned block);
void fifo_held_after_pop(Context&, Register& result, Pointer at, unsigned held, unsigned block);
void fifo_pop_window(Context&, Register& result, Pointer at);
void fifo_held_after_window(Context&, Register& result, Pointer at, unsigned held);
void fifo_push(Context&, Register& tail_after, Pointer at, In tail, unsigned held, In data,
               In exponents, unsigned block);
void fifo_held_after_push(Context&, Register& result, Pointer at, unsigned block);
void fifo_flush(Context&, Register&, Pointer at, In tail, unsigned held);

}  // namespace tilesim::aie::floating
