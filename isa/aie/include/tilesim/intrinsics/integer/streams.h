// The core's ports on the stream switch, which move a word at a time. A lone tile refuses them by
// name. No tile models a read of TLAST, a port that does not wait, or a packet header.
#pragma once

#include "../../quirks.h"
#include "../../unmodelled.h"
#include "native.h"

namespace tilesim {

/// What a port moves as one word.
template <class T>
concept StreamWord =
    (AnyVector<T> && sizeof(T) == 4) || (__is_convertible(T, int) && !AnyRegister<T>);

template <class T>
concept StreamVector = AnyRegister<T> && !Accumulator<Native<T>> && sizeof(Native<T>) >= 16;

template <class T>
TILESIM_INLINE int to_stream_word(T value) {
  if constexpr (__is_floating_point(T)) {
    return warn_if(__builtin_bit_cast(int, float(value)) != 0, quirk::sent_integer, (int)value);
  }
  return (int)value;
}

template <class T>
TILESIM_INLINE T from_stream_word(int word) {
  if constexpr (__is_floating_point(T)) {
    word = warn_if(word != 0, quirk::received_integer, word);
  }
  return (T)word;
}

}  // namespace tilesim

template <tilesim::StreamWord T>
TILESIM_INLINE void put_ms(T value, int last = 0) {
  tilesim::op::put_stream(tilesim::to_stream_word(value), last);
}

template <tilesim::StreamVector V>
  requires(sizeof(tilesim::Native<V>) <= 64)
TILESIM_INLINE void put_ms(V vector, int last = 0) {
  tilesim::op::put_stream(tilesim::native(vector), last);
}

template <class T>
  requires tilesim::StreamWord<T> || tilesim::StreamVector<T>
TILESIM_INLINE void put_ms(T value, int enable, int last) {
  last = tilesim::warn_if(enable == 0, tilesim::quirk::ignored_enable, last);
  if constexpr (tilesim::StreamWord<T>) {
    ::put_ms(value, last);
  } else {
    tilesim::op::put_stream(tilesim::native(value), last);
  }
}

template <tilesim::StreamWord T>
TILESIM_INLINE void put_ms_nb(T value, int last, bool& success) {
  success = tilesim::op::try_put_stream<int>(tilesim::to_stream_word(value), last);
}
template <tilesim::StreamWord T>
TILESIM_INLINE void put_ms_nb(T value, bool& success) {
  ::put_ms_nb(value, 0, success);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_WORD(T, get, suffix)                                                        \
  TILESIM_INLINE T get##_ss##suffix() {                                                     \
    return tilesim::from_stream_word<T>(tilesim::op::get_stream<int>());                    \
  }                                                                                         \
  TILESIM_INLINE T get##_ss##suffix(bool& last) {                                           \
    last = tilesim::op::get_status<unsigned>();                                             \
    return get##_ss##suffix();                                                              \
  }                                                                                         \
  TILESIM_INLINE T get##_ss_nb##suffix(bool& success) { return get##_ss##suffix(success); } \
  TILESIM_INLINE T get##_ss_nb##suffix(bool& success, bool& last) {                         \
    success = tilesim::op::get_status<unsigned>();                                          \
    return get##_ss##suffix(last);                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define TILESIM_SHORT(V) TILESIM_WORD(V, get, _##V)
TILESIM_WORD(int, get, )
TILESIM_WORD(int, get, _int)
TILESIM_WORD(unsigned, get, _uint)
TILESIM_WORD(float, get, _float)
TILESIM_SHORT(v8int4)
TILESIM_SHORT(v8uint4)
TILESIM_SHORT(v4int8)
TILESIM_SHORT(v4uint8)
TILESIM_SHORT(v2int16)
TILESIM_SHORT(v2uint16)
#if __AIE_ARCH__ == 21
TILESIM_SHORT(v2bfloat16)
TILESIM_WORD(float, getf, )
#endif
#undef TILESIM_SHORT
#undef TILESIM_WORD

// Peano gives the form with TLAST no body.
#define TILESIM_VECTOR(V, ...) \
  V get_ss_##V(bool& last);    \
  TILESIM_INLINE V get_ss_##V() { return tilesim::op::get_stream<V>(); }
TILESIM_VECTORS_128(TILESIM_VECTOR)
TILESIM_VECTORS_256(TILESIM_VECTOR)
TILESIM_VECTORS_512(TILESIM_VECTOR)
TILESIM_VECTORS_1024(TILESIM_VECTOR)
#undef TILESIM_VECTOR

// Each header has a form with TLAST first, and one that does not wait.
#define TILESIM_HEADER(kind, ...)                                                         \
  TILESIM_INLINE void put_ms_##kind(__VA_ARGS__) { tilesim::unmodelled(); }               \
  TILESIM_INLINE void put_ms_##kind(int /*last*/, __VA_ARGS__) { tilesim::unmodelled(); } \
  TILESIM_INLINE void put_ms_nb_##kind(__VA_ARGS__, bool& success) {                      \
    success = tilesim::unmodelled<int>();                                                 \
  }                                                                                       \
  TILESIM_INLINE void put_ms_nb_##kind(int /*last*/, __VA_ARGS__, bool& success) {        \
    success = tilesim::unmodelled<int>();                                                 \
  }
TILESIM_HEADER(packet_header, unsigned /*destination*/, unsigned /*type*/)
TILESIM_HEADER(ctrl_packet_header, unsigned /*address*/, unsigned /*words*/, unsigned /*operation*/,
               unsigned /*response*/)
#undef TILESIM_HEADER
