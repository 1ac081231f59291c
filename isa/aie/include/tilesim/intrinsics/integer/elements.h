// Moves of up to 64 bits between a 512-bit vector and scalar registers. An index counts parts of
// the size that is moved.
#pragma once

#include "parts.h"

namespace tilesim {

/// What a 512-bit vector takes as an element, or as a few.
template <class T>
concept Insertable = ShortVector<T> || (!AnyRegister<T> && requires(T value) { value + 0; });

/// The 1024-bit vectors whose elements Chess can reach.
template <class T>
concept ChessRegister = OneOf<Native<T>, v32int32, v32acc32, v16acc64>;

template <class T>
TILESIM_INLINE T only_in_chess(T value) {
  return warn_if(true, quirk::only_declared, value);
}

TILESIM_INLINE v128uint4 with_first_byte(v128uint4 whole, int index, v2uint4 first) {
  return warn_if(true, quirk::first_byte, inserted(whole, index, first));
}

}  // namespace tilesim

template <tilesim::Register512 Whole, tilesim::Insertable Part>
TILESIM_INLINE tilesim::Native<Whole> insert(Whole whole, int index, Part part) {
  using V = tilesim::Native<Whole>;
  if constexpr (tilesim::ShortVector<Part> ||
                (tilesim::is_aie2 && __is_same(Part, unsigned long long))) {
    return tilesim::inserted<V>(whole, index, part);
  } else {
    return tilesim::inserted<V>(whole, index, static_cast<tilesim::ElementOf<V>>(part));
  }
}

template <tilesim::Register512 Whole, tilesim::Insertable Part>
  requires(tilesim::is_aie2p || !tilesim::ShortVector<Part>)
TILESIM_INLINE tilesim::Native<Whole> upd_elem(Whole whole, int index, Part part) {
  using V = tilesim::Native<Whole>;
  if constexpr (tilesim::ShortVector<Part> || (tilesim::is_aie2p && __is_same(V, v32bfloat16) &&
                                               __is_same(Part, unsigned long long))) {
    return tilesim::inserted<V>(whole, index, part);
  } else {
    return tilesim::inserted<V>(whole, index, static_cast<tilesim::ElementOf<V>>(part));
  }
}

#if __AIE_ARCH__ == 21
#define TILESIM_ONE_BYTE(name)                                           \
  template <tilesim::OneOf<v4uint4, v8uint4> Part>                       \
  TILESIM_INLINE v128uint4 name(v128uint4 whole, int index, Part part) { \
    return tilesim::with_first_byte(whole, index, part[0]);              \
  }
TILESIM_ONE_BYTE(insert)
TILESIM_ONE_BYTE(upd_elem)
#undef TILESIM_ONE_BYTE
#endif

#define TILESIM_UNDER_64 \
  __attribute__((diagnose_if(index < 0 || index > 63, "the index is outside the vector", "error")))

// The sign says how the element fills its scalar register, which C++ then narrows again.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_READ(name, ...)                                                         \
  template <tilesim::Register512 Whole, class Part = __VA_ARGS__>                       \
  TILESIM_INLINE Part name(Whole whole, int index, int /*sign*/ = 0) TILESIM_UNDER_64 { \
    return tilesim::extracted<Part>(tilesim::native(whole), index);                     \
  }
#define TILESIM_READS(name, ...) TILESIM_READ(ext_##name, name) TILESIM_READ(extract_##name, name)
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_READ(ext_elem, tilesim::ElementOf<tilesim::Native<Whole>>)
TILESIM_READ(extract_elem, tilesim::ElementOf<tilesim::Native<Whole>>)
TILESIM_READS(v2int4)
TILESIM_READS(v2uint4)
TILESIM_SHORT_VECTORS(TILESIM_READS)
#if __AIE_ARCH__ == 20
TILESIM_READ(ext_u64, unsigned long long)
#else
TILESIM_READ(ext_mask64, mask64)
TILESIM_READ(extract_mask64, tilesim::Resized<tilesim::Native<Whole>, 8>)

TILESIM_INLINE v2float ext_v2float(v16float whole, int index, int /*sign*/ = 0) TILESIM_UNDER_64 {
  const v2float pair{tilesim::extracted<float>(whole, index),
                     tilesim::extracted<float>(whole, index + 1)};
  return tilesim::warn_if(index != 0, tilesim::quirk::float_index, pair);
}
TILESIM_INLINE v2float extract_v2float(v16float whole, int index,
                                       int /*sign*/ = 0) TILESIM_UNDER_64 {
  return ext_v2float(whole, index);
}
#endif
#undef TILESIM_READS
#undef TILESIM_READ
#undef TILESIM_UNDER_64

/// AIE2 extends a narrow element with zeros, and AIE2P with its sign.
template <tilesim::Register512 Whole, class V = tilesim::Native<Whole>>
  requires tilesim::VectorOf<V, int8, int16, int32>
TILESIM_INLINE void* ext_address(Whole whole, int index) {
  const auto lane = ::ext_elem(whole, index);
  const uintptr_t address = tilesim::is_aie2 ? tilesim::BitsOf<decltype(lane)>(lane) : lane;
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}
template <tilesim::Register512 Whole>
TILESIM_INLINE void* extract_address(Whole whole, int index) {
  return ::ext_address(whole, index);
}

template <tilesim::ChessRegister Whole>
TILESIM_INLINE auto ext_elem(Whole whole, int index) {
  return tilesim::only_in_chess(
      tilesim::extracted<tilesim::LaneOf<tilesim::Native<Whole>>>(tilesim::native(whole), index));
}

template <tilesim::ChessRegister Whole, class V = tilesim::Native<Whole>>
TILESIM_INLINE V upd_elem(Whole whole, int index, int element) {
  return tilesim::only_in_chess(tilesim::inserted<V, tilesim::LaneOf<V>>(whole, index, element));
}
