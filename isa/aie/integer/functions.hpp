#pragma once

#include <cstdint>

#include "isa/aie/context.hpp"

// The lane functions of operations/integer.inc. A mask has one bit for each lane, from bit 0.
namespace tilesim::aie {

// modes.cpp
void get_rounding(Context&, Register& result);
void set_rounding(Context&, Register&, unsigned code);
void get_saturation(Context&, Register& result);
void set_saturation(Context&, Register&, unsigned code);

// resize.cpp
void srs(Context&, Register& result, const Register& accumulator, int shift, bool is_signed);
void ups(Context&, Register& result, const Register& vector, int shift, bool is_signed);
void pack(Context&, Register& result, const Register& vector, bool is_signed);
void pack4(Context&, Register& result, const Register& vector, bool is_signed);
void unpack(Context&, Register& result, const Register& vector, bool is_signed);
void unpack4(Context&, Register& result, const Register& vector, bool is_signed);

// permute.cpp
void shuffle(Context&, Register& result, const Register& a, const Register& b, unsigned mode);
/// For the API, which discards or leaves undefined the bytes from past both operands.
void shift_quietly(Context&, Register& result, const Register& a, const Register& b,
                   unsigned shift);
void shift_bytes(Context&, Register& result, const Register& a, const Register& b, unsigned step,
                 unsigned shift);
void select(Context&, Register& result, const Register& a, const Register& b, std::uint64_t take_b);
void broadcast_128(Context&, Register& result, const Register& vector, unsigned index);

// adder.cpp
void add_or_sub(Context&, Register& result, const Register& a, const Register& b,
                std::uint64_t subtract);
void absolute(Context&, Register& result, const Register& a, bool is_signed);
void complement(Context&, Register& result, const Register& a);
void minimum(Context&, Register& result, const Register& a, const Register& b, bool is_signed);
void maximum(Context&, Register& result, const Register& a, const Register& b, bool is_signed);
void excess(Context&, Register& result, const Register& a, const Register& b, bool is_signed);
void less(Context&, Register& mask, const Register& a, const Register& b, bool is_signed);
void not_less(Context&, Register& mask, const Register& a, const Register& b, bool is_signed);
void is_zero(Context&, Register& mask, const Register& a);
void minimum_bf16(Context&, Register& result, const Register& a, const Register& b);
void maximum_bf16(Context&, Register& result, const Register& a, const Register& b);
void less_bf16(Context&, Register& mask, const Register& a, const Register& b);
void at_least_bf16(Context&, Register& mask, const Register& a, const Register& b);

// multiplier.cpp. include/tilesim/multiply_modes.h describes the control word.
void multiply(Context&, Register& result, const Register& a, const Register& b, unsigned word);
void multiply_add(Context&, Register& result, const Register& a, const Register& b,
                  const Register& first, unsigned word);
void multiply_add_two(Context&, Register& result, const Register& a, const Register& b,
                      const Register& first, const Register& second, unsigned word);
void add_accumulators(Context&, Register& result, const Register& first, const Register& second,
                      unsigned word);

// addressing.cpp. A dimension wraps once its count has reached `last`.
void step_2d(Context&, Register& result, int outer_step, unsigned last, unsigned count, int step);
void step_3d(Context&, Register& result, int outer_step, unsigned last1, unsigned count1, int step1,
             unsigned last2, unsigned count2, int step2);
void count_2d(Context&, Register& result, unsigned last, unsigned count);
void count_3d(Context&, Register& result, unsigned last1, unsigned count1, unsigned last2,
              unsigned count2);
void load_granule(Context&, Register& result, Pointer from);
void store_granule(Context&, Register&, Pointer to, const Register& value);
void mean_to_read(Context&, Register&, Pointer from, unsigned size);
void mean_to_write(Context&, Register&, Pointer to, unsigned size);

inline void do_nothing(Context&, Register&) {}

}  // namespace tilesim::aie
