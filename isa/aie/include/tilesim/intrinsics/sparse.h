// Sparse vectors, in which two of each four elements are zero. Here a stream's pointer is always at
// its next mask; a device's runs ahead by what its FIFO holds.
#pragma once

#include "float.h"

using sparsity_t = v16uint8;

namespace tilesim::sparse {

/// The elements that may not be zero, and a bit for each byte of the whole.
template <class Data>
struct Pair {
  Data data;
  sparsity_t mask;
};

/// AIE2P's sparse vector of twice the length.
template <class Data>
struct TwoPairs {
  Pair<Data> halves[2];
};

/// Only ever pointed to.
template <class Item>
struct Stored {};

template <class Data>
inline constexpr unsigned element_bits = Nibbles<Data> ? 4 : 8 * sizeof(LaneOf<Data>);

/// Reads two masks, each with the bytes that follow it.
template <class Data, class Item>
TILESIM_INLINE Pair<Data> pop_pair(Stored<Item>*& stream) {
  using Half = Resized<Data, 32>;
  sparsity_t mask = undef_v16uint8();
  const auto pass_mask = [&]() __attribute__((always_inline)) {
    const char* at = (const char*)stream;
    mask = op::sparse_pop_mask<sparsity_t>(at, mask);
    stream = ::byte_incr(stream, op::sparse_pop_size<int>(at));
    return at;
  };
  const Half low = op::sparse_pop<Half>(pass_mask(), element_bits<Data>);
  const Half high = op::sparse_pop_rest<Half>(pass_mask(), element_bits<Data>);
  return {joined(low, high), mask};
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

/// One intrinsic, for an A of this size and these widths of element. `negated` is 1 in msc and
/// negmul.
template <class Acc, unsigned a_bytes, unsigned a_bits, unsigned b_bits, int negated>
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
    static_assert(element_bits<A> == a_bits && element_bits<Data> == b_bits && sizeof(A) == a_bytes,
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
#if __AIE_ARCH__ == 20

#define TILESIM_SPARSE(name, Data)          \
  using name = tilesim::sparse::Pair<Data>; \
  using name##_compress = tilesim::sparse::Stored<name>;
TILESIM_SPARSE(v64bfloat16_sparse, v32bfloat16)

template <class Item>
TILESIM_INLINE void sparse_fill(tilesim::sparse::Stored<Item>*&) {
  tilesim::op::sparse_fill();
}

template <class Item>
TILESIM_INLINE void sparse_reset(tilesim::sparse::Stored<Item>*& stream) {
  sparse_fill(stream);
}

template <class Item>
TILESIM_INLINE Item sparse_pop(tilesim::sparse::Stored<Item>*& stream) {
  return tilesim::sparse::pop_pair<decltype(Item::data)>(stream);
}

/// AIE2 multiplies by rows of slots, so a popped vector, which is by columns, is transposed first.
/// Here the mask stays as it is stored.
template <tilesim::sparse::Operand Sparse>
TILESIM_INLINE auto shuffle(Sparse v, unsigned mode) {
  const tilesim::sparse::Pair<typename tilesim::sparse::DataIn<Sparse>::type> pair = v;
  return decltype(pair){::shuffle(pair.data, mode), pair.mask};
}

#else

#define TILESIM_SPARSE(name, Data)                                                  \
  using name = tilesim::sparse::Pair<Data>;                                         \
  using name##_unaligned = tilesim::sparse::Stored<name>;                           \
  TILESIM_INLINE name extract_##name(tilesim::sparse::TwoPairs<Data> v, int half) { \
    return v.halves[half];                                                          \
  }
#define TILESIM_LONG_SPARSE(name, Data)         \
  using name = tilesim::sparse::TwoPairs<Data>; \
  using name##_unaligned = tilesim::sparse::Stored<name>;
TILESIM_LONG_SPARSE(v256int8_sparse, v64int8)
TILESIM_LONG_SPARSE(v256uint8_sparse, v64uint8)
TILESIM_LONG_SPARSE(v128int16_sparse, v32int16)
TILESIM_LONG_SPARSE(v128uint16_sparse, v32uint16)
#undef TILESIM_LONG_SPARSE

template <class Sparse>
struct tilesim::floating::Stream<tilesim::sparse::Stored<Sparse>> {
  using Item = Sparse;
};

template <class Item>
TILESIM_INLINE void fifo_ld_fill(tilesim::sparse::Stored<Item>*&, fifo_state_t&) {
  tilesim::op::sparse_fill();
}

template <class Item>
TILESIM_INLINE Item fifo_ld_pop(tilesim::sparse::Stored<Item>*& stream, fifo_state_t&) {
  using tilesim::sparse::pop_pair;
  if constexpr (requires { Item::halves; }) {
    using Data = decltype(Item::halves[0].data);
    return {{pop_pair<Data>(stream), pop_pair<Data>(stream)}};
  } else {
    return pop_pair<decltype(Item::data)>(stream);
  }
}

#endif
// NOLINTEND(bugprone-macro-parentheses)

TILESIM_SPARSE(v256int4_sparse, v128int4)
TILESIM_SPARSE(v256uint4_sparse, v128uint4)
TILESIM_SPARSE(v128int8_sparse, v64int8)
TILESIM_SPARSE(v128uint8_sparse, v64uint8)
TILESIM_SPARSE(v64int16_sparse, v32int16)
TILESIM_SPARSE(v64uint16_sparse, v32uint16)
#undef TILESIM_SPARSE

template <tilesim::sparse::Operand Sparse>
TILESIM_INLINE auto extract_sparse_data(Sparse v) {
  return tilesim::sparse::Pair<typename tilesim::sparse::DataIn<Sparse>::type>(v).data;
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
#if __AIE_ARCH__ == 20
TILESIM_MODE(4x32_32x8, v32acc32, 128, 8, 4)
TILESIM_MODE(4x16_16x8, v32acc32, 64, 8, 8)
TILESIM_MODE(2x16_16x8, v16acc64, 64, 16, 8)
TILESIM_MODE(2x8_8x8, v16acc64, 64, 16, 16)
TILESIM_MODE(4x16_16x4, v16accfloat, 128, 16, 16)
#else
TILESIM_MODE(8x16_16x8T, v64acc32, 128, 8, 8)
TILESIM_MODE(4x16_16x8T, v32acc64, 128, 16, 8)
TILESIM_MODE(4x8_8x8T, v32acc64, 64, 16, 16)
#endif
#undef TILESIM_MODE
#undef TILESIM_FORM
#undef TILESIM_INTRINSIC
