// Sparse vectors, in which two of each four elements are zero.
#pragma once

#include "../unmodelled.h"
#include "float.h"
#include "stream_pointer.h"

using sparsity_t __attribute__((aligned(16))) = unsigned _BitInt(128);

namespace tilesim::sparse {

/// The elements that may not be zero, and a bit for each byte of the whole.
template <class Data>
struct __attribute__((packed, aligned(16))) Pair {
  Data data;
  union {
    sparsity_t mask;
    v16uint8 mask_bytes;  ///< As operations take it.
  };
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

/// Reads a mask and the bytes that follow it, as one half of `pair`.
template <int half, class Data>
TILESIM_INLINE Pair<Data> read_half(Pair<Data> pair, const char*& at) {
  using Half = Resized<Data, 32>;
  pair.mask_bytes = op::sparse_pop_mask<v16uint8>(at, v16uint8{pair.mask_bytes}, half);
  if constexpr (half == 0) {
    pair.data = with_only<Data>(0, op::sparse_pop<Half>(at, element_bits<Data>));
  } else {
    pair.data = joined(part_of<Half>(Data{pair.data}, 0),
                       op::sparse_pop_rest<Half>(at, element_bits<Data>));
  }
  at += op::sparse_pop_size<int>(at);
  return pair;
}

/// One instruction, which pops these halves into `pair`. The FIFO has `held` bytes.
template <int... halves, class Data, class Item>
TILESIM_INLINE Pair<Data> pop(Pair<Data> pair, Stored<Item>*& p, int& held) {
  const char* const start = stream::next_byte(p, held, stream::loads);
  const char* at = start;
  ((pair = read_half<halves>(pair, at)), ...);
  pair.data = judged(
      {"assumed-semantics",
       "a sparse stream's FIFO had fewer bytes than this pop takes, so a device returns garbage",
       "reset the stream on a word boundary, and fill it more often"},
      [](Data, int is_dry) { return is_dry != 0; }, Data{pair.data},
      op::sparse_runs_dry<int>(start, held, sizeof...(halves)));
  held = op::sparse_held<int>(start, held, sizeof...(halves));
  if constexpr (is_aie2) op::sparse_advance(start, at);
  stream::point(p, at, held, stream::loads);
  return pair;
}

TILESIM_INLINE void give_fifo_to(const void* p, int held) {
  op::sparse_advance((const char*)nullptr, stream::next_byte(p, held, stream::loads));
}

/// One instruction, which is good for `words` words. Returns what the FIFO then holds.
template <int words = 1, class Item>
TILESIM_INLINE int fill(Stored<Item>*& p, int held) {
  const char* at = stream::next_byte(p, held, stream::loads);
  op::sparse_fill();
  if constexpr (is_aie2) op::sparse_advance(at, at);
  held = op::sparse_held<int>(at, held, 0);
  if constexpr (words == 2) held = op::sparse_held<int>(at, held, 0);
  stream::point(p, at, held, stream::loads);
  return held;
}

template <class Data>
TILESIM_INLINE Pair<Data> undefined_pair() {
  return {.data = undefined<Data>(), .mask_bytes = undefined<v16uint8>()};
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

template <class T>
concept AnySparse = Operand<T> || requires(T v) { v.halves[0].mask; };

/// One intrinsic, for an A of this size and these widths of element.
template <multiplier::Form form, class Acc, unsigned a_bytes, unsigned a_bits, unsigned b_bits>
struct Intrinsic {
  template <class A, class Data, multiplier::Flag... Flags>
    requires(form.accumulators == 0)
  static TILESIM_INLINE auto issue(A a, Data b, v16uint8 mask, unsigned signs, Flags... flags) {
    if constexpr (Floats<A>) {
      return op::mul_sparse_bf16<Acc>(a, b, mask, float_word(flags...));
    } else {
      return op::mul_sparse<Acc>(a, b, mask, signs | multiplier::word_of<form>(flags...));
    }
  }

  template <class A, class Data, multiplier::Flag... Flags>
    requires(form.accumulators == 1)
  static TILESIM_INLINE auto issue(A a, Data b, v16uint8 mask, unsigned signs, Acc sum,
                                   Flags... flags) {
    if constexpr (Floats<A>) {
      return op::mac_sparse_bf16<Acc>(a, b, mask, sum, float_word(flags...));
    } else {
      return op::mac_sparse<Acc>(a, b, mask, sum, signs | multiplier::word_of<form>(flags...));
    }
  }

  template <class A, class Data, multiplier::Flag... Flags>
    requires(form.accumulators == 2)
  static TILESIM_INLINE auto issue(A a, Data b, v16uint8 mask, unsigned signs, Acc first,
                                   Acc second, Flags... flags) {
    if constexpr (Floats<A>) {
      return unmodelled<Acc>(a, b, mask, first, second, float_word(flags...));
    } else {
      const unsigned word = signs | multiplier::word_of<form>(flags...);
      return op::addmac_sparse<Acc>(a, b, mask, first, second, word);
    }
  }

  static TILESIM_INLINE auto float_word(auto... flags) {
    constexpr int count = form.accumulators == 0 ? 1 : 2 + form.accumulators;
    static_assert(sizeof...(flags) == (form.has_flags ? count : 0),
                  "with bfloat16, Peano's _conf forms alone take flags: (sub_mul) with no "
                  "accumulator, (zero_acc, sub_mul, sub_acc) with one, and sub_acc2 too with two");
    const bool set[4] = {(flags != 0)...};
    const bool negated = form.negated != 0;
    if (form.accumulators == 0) return floating::controls(false, set[0] != negated, false, false);
    return floating::controls(set[0], set[1] != negated, set[2], set[3]);
  }

  template <class A, Operand B, class... Rest>
  static TILESIM_INLINE auto call(A a, int a_signed, B b, int b_signed, Rest... rest) {
    using Data = typename DataIn<B>::type;
    static_assert(element_bits<A> == a_bits && element_bits<Data> == b_bits && sizeof(A) == a_bytes,
                  "this sparse multiply does not take these operands");
    const unsigned signs = (a_signed & 1) * control::a_signed | (b_signed & 1) * control::b_signed;
    const Pair<Data> pair = b;
    Acc result = issue<A, Data>(a, pair.data, pair.mask_bytes, signs, rest...);
    if constexpr (is_aie2p)
      result = judged(quirk::sparse_only_declared, [](Acc) { return true; }, result);
    return quirk::with_flags(result, a_signed, b_signed, rest...);
  }

  template <class A, Operand B, class... Rest>
  static TILESIM_INLINE auto call(A a, B b, Rest... rest) {
    return call(a, has_signed_lanes<A>, b, has_signed_lanes<typename DataIn<B>::type>, rest...);
  }
};

}  // namespace tilesim::sparse

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_PAIR(name, Data)            \
  using name = tilesim::sparse::Pair<Data>; \
  using name##_compress = tilesim::sparse::Stored<name>;
TILESIM_PAIR(v64bfloat16_sparse, v32bfloat16)

#if __AIE_ARCH__ == 20

#define TILESIM_SPARSE TILESIM_PAIR

// AIE2's one FIFO has no state that a kernel can name, so its count travels with the pointer.
template <class Item>
TILESIM_INLINE void sparse_fill(tilesim::sparse::Stored<Item>*& stream) {
  tilesim::sparse::fill(stream, tilesim::stream::held_at(stream));
}

template <class Item>
TILESIM_INLINE void sparse_reset(tilesim::sparse::Stored<Item>*& stream) {
  tilesim::sparse::give_fifo_to(stream, 0);
  tilesim::sparse::fill(stream, 0);
}

template <class Item>
TILESIM_INLINE Item sparse_pop_set_lo(tilesim::sparse::Stored<Item>*& stream) {
  using namespace tilesim::sparse;
  int held = tilesim::stream::held_at(stream);
  return pop<0>(undefined_pair<decltype(Item::data)>(), stream, held);
}
template <class Item>
TILESIM_INLINE Item sparse_pop_insert_hi(Item low, tilesim::sparse::Stored<Item>*& stream) {
  int held = tilesim::stream::held_at(stream);
  return tilesim::sparse::pop<1>(low, stream, held);
}
template <class Item>
TILESIM_INLINE Item sparse_pop(tilesim::sparse::Stored<Item>*& stream) {
  return sparse_pop_insert_hi(sparse_pop_set_lo(stream), stream);
}

template <class Item>
TILESIM_INLINE Item sparse_peek_set_lo(tilesim::sparse::Stored<Item>* stream) {
  auto* copy = stream;
  const Item item = sparse_pop_set_lo(copy);
  tilesim::sparse::give_fifo_to(stream, tilesim::stream::held_at(stream));
  return item;
}
template <class Item>
TILESIM_INLINE Item sparse_peek_insert_hi(Item low, tilesim::sparse::Stored<Item>* stream) {
  auto* copy = stream;
  const Item item = sparse_pop_insert_hi(low, copy);
  tilesim::sparse::give_fifo_to(stream, tilesim::stream::held_at(stream));
  return item;
}

// Peano's forms of these have no parameter for the second pointer.
#define TILESIM_WITH_POINTER(Result, name)                                               \
  template <class Item>                                                                  \
  TILESIM_INLINE Result name##_and_get_pointer(tilesim::sparse::Stored<Item>*& stream) { \
    tilesim::unmodelled(stream);                                                         \
    return Result();                                                                     \
  }
TILESIM_WITH_POINTER(Item, sparse_pop)
TILESIM_WITH_POINTER(Item, sparse_peek)
TILESIM_WITH_POINTER(void, sparse_fill)
TILESIM_WITH_POINTER(void, sparse_reset)
#undef TILESIM_WITH_POINTER

/// AIE2 multiplies by rows of slots, so a popped vector, which is by columns, is transposed first.
/// Here the mask stays as it is stored.
template <tilesim::sparse::Operand Sparse>
TILESIM_INLINE auto shuffle(Sparse v, unsigned mode) {
  const tilesim::sparse::Pair<typename tilesim::sparse::DataIn<Sparse>::type> pair = v;
  return decltype(pair){.data = ::shuffle(pair.data, mode), .mask_bytes = pair.mask_bytes};
}

#else

#define TILESIM_SPARSE(name, Data)                                                  \
  TILESIM_PAIR(name, Data)                                                          \
  using name##_unaligned = tilesim::sparse::Stored<name>;                           \
  TILESIM_INLINE name extract_##name(tilesim::sparse::TwoPairs<Data> v, int half) { \
    return v.halves[half];                                                          \
  }
#define TILESIM_LONG_SPARSE(name, Data)         \
  using name = tilesim::sparse::TwoPairs<Data>; \
  using name##_unaligned = tilesim::sparse::Stored<name>;
TILESIM_LONG_SPARSE(v512int4_sparse, v128int4)
TILESIM_LONG_SPARSE(v512uint4_sparse, v128uint4)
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
TILESIM_INLINE void fifo_ld_fill(tilesim::sparse::Stored<Item>*& stream, fifo_state_t& state) {
  state.pos = tilesim::sparse::fill(stream, state.pos);
}

template <class Item>
TILESIM_INLINE Item fifo_ld_pop(tilesim::sparse::Stored<Item>*& stream, fifo_state_t& state) {
  using namespace tilesim::sparse;
  if constexpr (requires { Item::halves; }) {
    using Data = decltype(Item::halves[0].data);
    return {{pop<0, 1>(undefined_pair<Data>(), stream, state.pos),
             pop<0, 1>(undefined_pair<Data>(), stream, state.pos)}};
  } else {
    return pop<0, 1>(undefined_pair<decltype(Item::data)>(), stream, state.pos);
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
#undef TILESIM_PAIR

template <tilesim::sparse::Operand Sparse>
TILESIM_INLINE auto extract_sparse_data(Sparse v) {
  return tilesim::sparse::Pair<typename tilesim::sparse::DataIn<Sparse>::type>(v).data;
}

#define TILESIM_INTRINSIC(name, accumulators, negated, has_flags, ...)                         \
  template <class... Arguments>                                                                \
    requires(tilesim::sparse::Operand<Arguments> || ...)                                       \
  TILESIM_INLINE auto name(Arguments... arguments) {                                           \
    using namespace tilesim::control;                                                          \
    constexpr tilesim::multiplier::Form form{accumulators, negated, has_flags};                \
    return tilesim::sparse::Intrinsic<form, __VA_ARGS__>::call(tilesim::native(arguments)...); \
  }
#if __AIE_ARCH__ == 20

TILESIM_ALL_FORMS(TILESIM_INTRINSIC, 4x32_32x8, v32acc32, 128, 8, 4)
TILESIM_ALL_FORMS(TILESIM_INTRINSIC, 4x16_16x8, v32acc32, 64, 8, 8)
TILESIM_ALL_FORMS(TILESIM_INTRINSIC, 2x16_16x8, v16acc64, 64, 16, 8)
TILESIM_ALL_FORMS(TILESIM_INTRINSIC, 2x8_8x8, v16acc64, 64, 16, 16)
TILESIM_BASIC_FORMS(TILESIM_INTRINSIC, 4x16_16x4, v16accfloat, 128, 16, 16)
TILESIM_INTRINSIC(addmac_4x16_16x4, 2, 0, false, v16accfloat, 128, 16, 16)
TILESIM_FORM(TILESIM_INTRINSIC, addmsc_4x16_16x4, 2, negate_product, v16accfloat, 128, 16, 16)
TILESIM_NOT_PEANOS(addmac_4x16_16x4_conf,
                   "Peano misspells it; call mac_4x16_16x4_conf, and then add")

#else

// Peano declares AIE2P's sparse multiplies and gives them no body. Those that aie_api calls run.
TILESIM_BASIC_FORMS(TILESIM_INTRINSIC, 8x16_16x8T, v64acc32, 128, 8, 8)
TILESIM_BASIC_FORMS(TILESIM_INTRINSIC, 4x16_16x8T, v32acc64, 128, 16, 8)
TILESIM_BASIC_FORMS(TILESIM_INTRINSIC, 4x8_8x8T, v32acc64, 64, 16, 16)

struct v128bfp16ebs16_sparse {};
struct v256bfp16ebs16_sparse {};

// A kernel that reaches one of the others is refused by name.
#define TILESIM_WITH_A(name, accumulators, negated, has_flags, Acc, A) \
  template <class... Rest>                                             \
  Acc name(A, Rest...);
#define TILESIM_WITH_ANY_A(name, accumulators, negated, has_flags, Acc) \
  template <class... Arguments>                                         \
    requires(tilesim::sparse::AnySparse<Arguments> || ...)              \
  Acc name(Arguments...) asm(#name);
TILESIM_ADDING_FORMS(TILESIM_WITH_ANY_A, 8x16_16x8T, v64acc32)
TILESIM_ADDING_FORMS(TILESIM_WITH_ANY_A, 4x16_16x8T, v32acc64)
TILESIM_ADDING_FORMS(TILESIM_WITH_ANY_A, 4x8_8x8T, v32acc64)
TILESIM_COMMON_FORMS(TILESIM_WITH_ANY_A, 4x16_16x16T, v64acc32)
TILESIM_COMMON_FORMS(TILESIM_WITH_ANY_A, 8x16_16x8, v64acc32)
TILESIM_COMMON_FORMS(TILESIM_WITH_ANY_A, 4x16_16x16, v64acc32)
TILESIM_COMMON_FORMS(TILESIM_WITH_ANY_A, 4x16_16x8, v32acc64)
TILESIM_COMMON_FORMS(TILESIM_WITH_ANY_A, 4x8_8x8, v32acc64)
TILESIM_BASIC_FORMS(TILESIM_WITH_A, 8x16_16x8T, v64acc32, v64int8)
TILESIM_BASIC_FORMS(TILESIM_WITH_A, 8x16_16x8T, v64acc32, v64uint8)
TILESIM_COMMON_FORMS(TILESIM_WITH_A, 8x16_16x8T, v64accfloat, v128bfp16ebs16)
TILESIM_COMMON_FORMS(TILESIM_WITH_A, 4x16_16x16T, v64accfloat, v64bfp16ebs16)
#undef TILESIM_WITH_A
#undef TILESIM_WITH_ANY_A

#endif
#undef TILESIM_INTRINSIC
