// AIE2's sparse vectors, in which two of each four elements are zero. Here a stream's pointer is
// always at its next mask; a device's runs ahead by what its FIFO holds.
#pragma once

#include "float.h"

#if __AIE_ARCH__ == 20

using sparsity_t = v16uint8;

namespace tilesim::sparse {

/// The elements that may not be zero, and a bit for each byte of the whole.
template <class Data>
struct Pair {
  Data data;
  sparsity_t mask;
};

/// Only ever pointed to.
template <class Data>
struct Stored {};

template <class Data>
inline constexpr unsigned element_bits = Nibbles<Data> ? 4 : 8 * sizeof(LaneOf<Data>);

template <class Data>
TILESIM_INLINE Resized<Data, 32> pop_half(Stored<Data>*& stream, sparsity_t& mask) {
  const char* at = (const char*)stream;
  mask = op::sparse_pop_mask<sparsity_t>(at, mask);
  stream = ::byte_incr(stream, op::sparse_pop_size<int>(at));
  return op::sparse_pop<Resized<Data, 32>>(at, element_bits<Data>);
}

/// A sparse vector, or a class that names one as its native type.
template <class T>
struct DataIn {};
template <class Data>
struct DataIn<Pair<Data>> {
  using type = Data;
};
template <class T>
  requires requires { typename T::native_type; }
struct DataIn<T> : DataIn<typename T::native_type> {};

template <class T>
concept Operand = requires { typename DataIn<T>::type; };

/// One intrinsic, for an A and a B with these widths of element. `negated` is 1 in msc and negmul.
template <class Acc, unsigned a_bits, unsigned b_bits, int negated>
struct Intrinsic {
  template <class A, class Data>
  static TILESIM_INLINE Acc issue(A a, Pair<Data> b, unsigned signs, int sub_mul = 0) {
    if constexpr (Floats<A>) {
      return op::mul_sparse_bf16<Acc>(a, b.data, b.mask,
                                      floating::controls(0, sub_mul ^ negated, 0, 0));
    } else {
      return op::mul_sparse<Acc>(a, b.data, b.mask,
                                 signs | multiplier::Flags<0>::word(sub_mul ^ negated));
    }
  }

  template <class A, class Data, class... Flags>
  static TILESIM_INLINE Acc issue(A a, Pair<Data> b, unsigned signs, Acc sum, Flags... flags) {
    if constexpr (!Floats<A>) {
      const unsigned word =
          multiplier::Flags<1>::word(flags...) ^ negated * control::negate_product;
      return op::mac_sparse<Acc>(a, b.data, b.mask, sum, signs | word);
    } else if constexpr (sizeof...(flags) == 0) {
      return issue(a, b, signs, sum, 0, 0, 0);
    } else {
      const unsigned word =
          floating::controls(flags..., 0) ^ negated * float_control::negate_product;
      return op::mac_sparse_bf16<Acc>(a, b.data, b.mask, sum, word);
    }
  }

  template <class A, Operand B, class... Rest>
  static TILESIM_INLINE Acc call(A a, int a_signed, B b, int b_signed, Rest... rest) {
    using Data = typename DataIn<B>::type;
    static_assert(element_bits<A> == a_bits && element_bits<Data> == b_bits &&
                      sizeof(A) == (Floats<A> || Nibbles<Data> ? 128 : 64),
                  "this sparse multiply does not take these operands");
    const unsigned signs = (a_signed & 1) * control::a_signed | (b_signed & 1) * control::b_signed;
    return issue<A, Data>(a, b, signs, rest...);
  }

  template <class A, Operand B, class... Rest>
  static TILESIM_INLINE Acc call(A a, B b, Rest... rest) {
    return call(a, has_signed_lanes<A>, b, has_signed_lanes<typename DataIn<B>::type>, rest...);
  }
};

}  // namespace tilesim::sparse

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_SPARSE(name, Data)          \
  using name = tilesim::sparse::Pair<Data>; \
  using name##_compress = tilesim::sparse::Stored<Data>;
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_SPARSE(v256int4_sparse, v128int4)
TILESIM_SPARSE(v256uint4_sparse, v128uint4)
TILESIM_SPARSE(v128int8_sparse, v64int8)
TILESIM_SPARSE(v128uint8_sparse, v64uint8)
TILESIM_SPARSE(v64int16_sparse, v32int16)
TILESIM_SPARSE(v64uint16_sparse, v32uint16)
TILESIM_SPARSE(v64bfloat16_sparse, v32bfloat16)
#undef TILESIM_SPARSE

template <class Data>
TILESIM_INLINE void sparse_fill(tilesim::sparse::Stored<Data>*&) {
  tilesim::op::sparse_fill();
}

template <class Data>
TILESIM_INLINE void sparse_reset(tilesim::sparse::Stored<Data>*& stream) {
  sparse_fill(stream);
}

template <class Data>
TILESIM_INLINE tilesim::sparse::Pair<Data> sparse_pop(tilesim::sparse::Stored<Data>*& stream) {
  sparsity_t mask = undef_v16uint8();
  const auto low = tilesim::sparse::pop_half(stream, mask);
  const auto high = tilesim::sparse::pop_half(stream, mask);
  return {tilesim::joined(low, high), mask};
}

#define TILESIM_INTRINSIC(name, ...)                                                     \
  template <class... Arguments>                                                          \
    requires(tilesim::sparse::Operand<Arguments> || ...)                                 \
  TILESIM_INLINE auto name(Arguments... arguments) {                                     \
    return tilesim::sparse::Intrinsic<__VA_ARGS__>::call(tilesim::native(arguments)...); \
  }
#define TILESIM_FORM(name, ...) \
  TILESIM_INTRINSIC(name, __VA_ARGS__) TILESIM_INTRINSIC(name##_conf, __VA_ARGS__)
#define TILESIM_MODE(shape, ...)               \
  TILESIM_FORM(mul_##shape, __VA_ARGS__, 0)    \
  TILESIM_FORM(negmul_##shape, __VA_ARGS__, 1) \
  TILESIM_FORM(mac_##shape, __VA_ARGS__, 0)    \
  TILESIM_FORM(msc_##shape, __VA_ARGS__, 1)
TILESIM_MODE(4x32_32x8, v32acc32, 8, 4)
TILESIM_MODE(4x16_16x8, v32acc32, 8, 8)
TILESIM_MODE(2x16_16x8, v16acc64, 16, 8)
TILESIM_MODE(2x8_8x8, v16acc64, 16, 16)
TILESIM_MODE(4x16_16x4, v16accfloat, 16, 16)
#undef TILESIM_MODE
#undef TILESIM_FORM
#undef TILESIM_INTRINSIC

#endif
