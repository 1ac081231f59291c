// Sparse loads and multiplies. docs/aie/api-complex-sparse.md states the rules.
#pragma once

#include "isa/aie/context.hpp"

namespace tilesim::aie::sparse {

// The three results of one pop: half a sparse vector's data, a mask with that half's bits replaced,
// and how many bytes it took.
void pop(Context&, Register& result, Pointer from, unsigned element_bits);
void pop_mask(Context&, Register& result, Pointer from, const Register& earlier, unsigned half);
void pop_size(Context&, Register& result, Pointer from);

// `word` is the control word of the dense multiply of the same types, without its mode.
void mul(Context&, Register& result, const Register& a, const Register& data, const Register& mask,
         unsigned word);
void mac(Context&, Register& result, const Register& a, const Register& data, const Register& mask,
         const Register& first, unsigned word);
void addmac(Context&, Register& result, const Register& a, const Register& data,
            const Register& mask, const Register& first, const Register& second, unsigned word);
void mul_bf16(Context&, Register& result, const Register& a, const Register& data,
              const Register& mask, unsigned word);
void mac_bf16(Context&, Register& result, const Register& a, const Register& data,
              const Register& mask, const Register& first, unsigned word);

}  // namespace tilesim::aie::sparse
