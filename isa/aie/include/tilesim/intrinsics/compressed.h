// AIE2's loads of vectors that are stored without their zeros. Peano declares them and gives them
// no body, so a kernel that reaches one is refused by name.
#pragma once

#include "compatibility.h"

#if __AIE_ARCH__ == 20

namespace tilesim {

#define TILESIM_EXPANDS(V, ...) V expanded(V##_compress*);
TILESIM_INTEGER_VECTORS(TILESIM_EXPANDS, 64, 32, 16, 8)
TILESIM_INTEGER_VECTORS(TILESIM_EXPANDS, 128, 64, 32, 16)
TILESIM_EXPANDS(v16bfloat16)
TILESIM_EXPANDS(v32bfloat16)
TILESIM_EXPANDS(v8cint16)
TILESIM_EXPANDS(v16cint16)
TILESIM_EXPANDS(v4cint32)
TILESIM_EXPANDS(v8cint32)
#undef TILESIM_EXPANDS

/// The vector that a stream of T gives.
template <class T>
using Expanded = decltype(tilesim::expanded(static_cast<T*>(nullptr)));

}  // namespace tilesim

// Each takes one pointer or two.
#define TILESIM_STEP(Result, name)                   \
  template <class T, class V = tilesim::Expanded<T>> \
  TILESIM_BODILESS(Result, name, T*&)                \
  template <class T, class V = tilesim::Expanded<T>> \
  TILESIM_BODILESS(Result, name, T*&, T*&)           \
  template <class T, class V = tilesim::Expanded<T>> \
  TILESIM_BODILESS(Result, name##_and_get_pointer, T*&)
TILESIM_STEP(V, compr_pop)
TILESIM_STEP(V, compr_peek)
TILESIM_STEP(void, compr_reset)
TILESIM_STEP(void, compr_fill)
#undef TILESIM_STEP

#define TILESIM_POPS(count)                                                     \
  template <class T, class... Rest>                                             \
    requires(((int)__is_same(Rest, tilesim::Expanded<T>) + ... + 0) == (count)) \
  TILESIM_BODILESS(void, compr_pop##count, T*&, Rest&...)
TILESIM_POPS(1)
TILESIM_POPS(2)
TILESIM_POPS(4)
TILESIM_POPS(8)
#undef TILESIM_POPS

void* compress_add(void*);
v16cint16_compress* floor(v16cint16_compress*);

#endif
