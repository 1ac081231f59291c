// AIE2P's FIFO streams. `pos` counts the bytes that a FIFO holds, and `extra` keeps those not yet
// stored.
#pragma once

#include "../../unmodelled.h"
#include "../stream_pointer.h"
#include "block.h"

namespace tilesim::floating {

/// What a stream of pointers to T carries. `block` is 0 for a plain vector.
template <class T>
struct Stream;

template <class V>
  requires(sizeof(V) == 64 && AnyVector<V> && !Accumulator<V>)
struct Stream<V> {
  using Item = V;
  static constexpr unsigned block = 0;
};

template <class Block, unsigned size>
struct BlockStream {
  using Item = Block;
  static constexpr unsigned block = size;
};

template <>
struct Stream<v64bfp16ebs8_unaligned> : BlockStream<v64bfp16ebs8, 8> {};
template <>
struct Stream<v64bfp16ebs16_unaligned> : BlockStream<v64bfp16ebs16, 16> {};
template <>
struct Stream<v128bfp16ebs8_unaligned> : BlockStream<v128bfp16ebs8, 8> {};
template <>
struct Stream<v128bfp16ebs16_unaligned> : BlockStream<v128bfp16ebs16, 16> {};

template <class P>
using StreamOf = Stream<__remove_cv(__remove_pointer(P))>;
template <class P>
using ItemOf = typename StreamOf<P>::Item;
template <class P>
concept StreamPointer = __is_pointer(P) && requires { typename ItemOf<P>; };
template <class P>
concept PairPointer = OneOf<ItemOf<P>, v128bfp16ebs8, v128bfp16ebs16>;

template <class P>
inline constexpr int item_bytes = StreamOf<P>::block == 0 ? 64 : 64 + 64 / StreamOf<P>::block;

template <class P>
TILESIM_INLINE v64bfp16ebs8 pop_registers(P& p, fifo_state_t& state) {
  constexpr unsigned block = StreamOf<P>::block;
  const char* at = stream::next_byte(p, state.pos, stream::loads);
  const v64bfp16ebs8 item{op::fifo_pop<v64int8>(at, state.pos, block),
                          block == 0 ? v8int8{} : op::fifo_pop_exponents<v8int8>(at, block)};
  state.pos = op::fifo_held_after_pop<int>(at, state.pos, block);
  stream::point(p, at + item_bytes<P>, state.pos, stream::loads);
  return item;
}

template <class P>
TILESIM_INLINE void push_registers(P& p, v64int8 data, v8int8 exponents, fifo_state_t& state) {
  constexpr unsigned block = StreamOf<P>::block;
  char* at = stream::next_byte(p, state.pos, stream::stores);
  state.extra = op::fifo_push<v16int32>(at, state.extra, state.pos, data, exponents, block);
  state.pos = op::fifo_held_after_push<int>(at, block);
  stream::point(p, at + item_bytes<P>, state.pos, stream::stores);
}

/// Empties a load stream's FIFO, and leaves the pointer at the next item.
template <class P>
TILESIM_INLINE void drop_held(P& p, fifo_state_t& state) {
  p = (__remove_pointer(P)*)stream::next_byte(p, state.pos, stream::loads);
  state.pos = 0;
}

}  // namespace tilesim::floating

template <tilesim::floating::StreamPointer P>
TILESIM_INLINE void fifo_ld_fill(P& p, fifo_state_t& state) {
  using namespace tilesim;
  const char* at = stream::next_byte(p, state.pos, stream::loads);
  state.pos = op::fifo_fill<int>(at, state.pos);
  stream::point(p, at, state.pos, stream::loads);
}

template <tilesim::floating::StreamPointer P>
TILESIM_INLINE void fifo_ld_reset(P& p, fifo_state_t& state) {
  state.pos = 0;
  fifo_ld_fill(p, state);
}

template <tilesim::floating::StreamPointer P>
TILESIM_INLINE tilesim::floating::ItemOf<P> fifo_ld_pop(P& p, fifo_state_t& state) {
  using namespace tilesim::floating;
  const v64bfp16ebs8 first = pop_registers(p, state);
  if constexpr (PairPointer<P>) {
    const v64bfp16ebs8 second = pop_registers(p, state);
    return {first.mantissa, second.mantissa, first.exponent, second.exponent};
  } else if constexpr (StreamOf<P>::block != 0) {
    return {first.mantissa, first.exponent};
  } else {
    return (ItemOf<P>)first.mantissa;
  }
}

template <tilesim::floating::StreamPointer P>
TILESIM_INLINE void fifo_ld_fillx(P& p, fifo_state_t& state, int step = 31, int mask = 31) {
  tilesim::unmodelled(p, state.pos, step, mask);
}

/// Only the mask that AMD's API uses is modelled. `step` then does not change the bytes.
template <tilesim::floating::StreamPointer P>
TILESIM_INLINE tilesim::floating::ItemOf<P> fifo_ld_popx(P& p, fifo_state_t& state,
                                                         int /*step*/ = 31, int mask = 31) {
  using namespace tilesim;
  using Item = floating::ItemOf<P>;
  floating::drop_held(p, state);
  const char* at = (const char*)p;
  p = ::byte_incr(p, floating::item_bytes<P>);
  return mask == 63 ? op::fifo_pop_window<Item>(at) : op::fifo_pop_part_window<Item>(at, mask);
}

template <tilesim::floating::StreamPointer P>
TILESIM_INLINE void fifo_st_push(P& p, tilesim::floating::ItemOf<P> item, fifo_state_t& state) {
  using namespace tilesim::floating;
  if constexpr (PairPointer<P>) {
    push_registers(p, item.mantissaX0, item.exponentE0, state);
    push_registers(p, item.mantissaX1, item.exponentE1, state);
  } else if constexpr (StreamOf<P>::block != 0) {
    push_registers(p, item.mantissa, item.exponent, state);
  } else {
    push_registers(p, (v64int8)item, v8int8{}, state);
  }
}

template <tilesim::floating::StreamPointer P>
TILESIM_INLINE void fifo_st_reset(P& p, tilesim::floating::ItemOf<P> item, fifo_state_t& state) {
  state.pos = 0;
  fifo_st_push(p, item, state);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off

// An operation, then a step of the pointer that empties the FIFO.
#define TILESIM_STEPPING(name, suffix, step, ...)                                                  \
  template <tilesim::floating::StreamPointer P>                                                    \
  TILESIM_INLINE auto name##suffix(P& p, fifo_state_t& state, int off, ##__VA_ARGS__) {            \
    if constexpr (__is_void(decltype(name(p, state)))) {                                           \
      name(p, state);                                                                              \
      p = (__remove_pointer(P)*)(step);                                                            \
    } else {                                                                                       \
      const auto item = name(p, state);                                                            \
      tilesim::floating::drop_held(p, state);                                                      \
      p = (__remove_pointer(P)*)(step);                                                            \
      return item;                                                                                 \
    }                                                                                              \
  }
#define TILESIM_STEPPING_FORMS(name)                                                               \
  TILESIM_STEPPING(name, _1d_byte, (char*)p + off)                                                 \
  TILESIM_STEPPING(name, _2d_byte, add_2d_byte((char*)p, off, size1, count1, inc1),                \
                   int size1, addr_t& count1, int inc1)                                            \
  TILESIM_STEPPING(name, _3d_byte,                                                                 \
                   add_3d_byte((char*)p, off, size1, count1, inc1, size2, count2, inc2),           \
                   int size1, addr_t& count1, int inc1, int size2, addr_t& count2, int inc2)

// The three kinds of flush are taken to store the same bytes.
#define TILESIM_FLUSHES(name)                                                                      \
  template <tilesim::floating::StreamPointer P>                                                    \
  TILESIM_INLINE void name(P& p, fifo_state_t& state) {                                            \
    char* at = tilesim::stream::next_byte(p, state.pos, tilesim::stream::stores);                  \
    tilesim::op::fifo_flush(at, state.extra, state.pos);                                           \
    p = (__remove_pointer(P)*)at;                                                                  \
    state.pos = 0;                                                                                 \
  }                                                                                                \
  TILESIM_STEPPING_FORMS(name)
// NOLINTEND(bugprone-macro-parentheses)

TILESIM_STEPPING_FORMS(fifo_ld_pop)
TILESIM_FLUSHES(fifo_st_flush)
TILESIM_FLUSHES(fifo_st_flush_bare)
TILESIM_FLUSHES(fifo_st_flush_conv)
// clang-format on

#undef TILESIM_STEPPING
#undef TILESIM_STEPPING_FORMS
#undef TILESIM_FLUSHES
