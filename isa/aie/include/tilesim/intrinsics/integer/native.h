// Peano declares an overload for each type, so a class such as aie::vector converts on its way in.
// Most of our intrinsics are one template each, and learn here what their argument converts to.
// Names that aie_api or std also use stay plain overloads, so that they rank as Peano's do.
#pragma once

#include "../../machine.h"
#include "../../types.h"

#define __SIGN_UNSIGNED 0  // NOLINT(bugprone-reserved-identifier)
#define __SIGN_SIGNED 1    // NOLINT(bugprone-reserved-identifier)

// clang-format off
#define TILESIM_REGISTERS(X)                                                                \
  TILESIM_VECTORS_128(X) TILESIM_VECTORS_256(X) TILESIM_VECTORS_512(X)                      \
  TILESIM_VECTORS_1024(X) TILESIM_ACCUMULATORS_256(X) TILESIM_ACCUMULATORS_512(X)           \
  TILESIM_ACCUMULATORS_1024(X) TILESIM_ACCUMULATORS_2048(X) X(v64float, float, 256)

// Vectors that fit scalar registers, but for v2float, which Peano treats apart.
#define TILESIM_SHORT_VECTORS(X)                                                            \
  X(v4int4, v2int4, 2) X(v4uint4, v2uint4, 2) X(v2int8, int8, 2) X(v2uint8, uint8, 2)       \
  X(v8int4, v2int4, 4) X(v8uint4, v2uint4, 4) X(v4int8, int8, 4) X(v4uint8, uint8, 4)       \
  X(v2int16, int16, 4) X(v2uint16, uint16, 4) X(v2bfloat16, bfloat16, 4)                    \
  TILESIM_INTEGER_VECTORS(X, 16, 8, 4, 2) X(v4bfloat16, bfloat16, 8)
// clang-format on

namespace tilesim {

#define TILESIM_DECLARE(name, ...) name as_register(name);
TILESIM_REGISTERS(TILESIM_DECLARE)
#undef TILESIM_DECLARE

template <class T>
struct Conversion {
  using type = T;
};
template <class T>
  requires(__is_class(T) && requires(T value) { tilesim::as_register(value); })
struct Conversion<T> {
  using type = decltype(tilesim::as_register(*static_cast<const T*>(nullptr)));
};

/// The built-in vector that T converts to, or else T.
template <class T>
using Native = typename Conversion<T>::type;

template <class T>
concept AnyRegister = AnyVector<Native<T>>;

template <class A, class B>
concept SameLanes = VectorOf<A, LaneOf<B>>;

/// A vector that fits scalar registers.
template <class T>
concept ShortVector = AnyVector<T> && sizeof(T) <= 8;

/// For a trailing pack that takes no argument.
template <class>
concept Never = false;

/// What the vector adder and the permute network take.
template <class T>
concept Register512 = AnyRegister<T> && sizeof(Native<T>) == 64;

template <class T>
TILESIM_INLINE Native<T> native(T value) {
  return value;
}

template <unsigned bytes>
struct UnsignedOfSize;
// clang-format off
template <> struct UnsignedOfSize<1> { using type = uint8; };
template <> struct UnsignedOfSize<2> { using type = uint16; };
template <> struct UnsignedOfSize<4> { using type = uint32; };
template <> struct UnsignedOfSize<8> { using type = unsigned long long; };
// clang-format on

/// The bits of a scalar or a short vector.
template <class T>
using BitsOf = typename UnsignedOfSize<sizeof(T)>::type;

/// A bit for each lane of a 512-bit vector.
template <class V>
using MaskOf = typename UnsignedOfSize<lanes_of<V> == 64 ? 8 : 4>::type;

template <class Lane>
struct Element {
  using type = Lane;
};
template <>
struct Element<AccFloatLane> {
  using type = float;
};

/// What a lane is read and written as.
template <class V>
using ElementOf = typename Element<LaneOf<V>>::type;

}  // namespace tilesim
