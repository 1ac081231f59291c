// The types that Peano gives every kernel.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "traits.h"

using uint1_t = bool;
using int2_t = signed _BitInt(2);
using uint2_t = unsigned _BitInt(2);
using int4_t = signed _BitInt(4);
using uint4_t = unsigned _BitInt(4);
using int5_t = signed _BitInt(5);
using uint5_t = unsigned _BitInt(5);
using int6_t = signed _BitInt(6);
using uint6_t = unsigned _BitInt(6);
using bint8_t = signed _BitInt(8);
using buint8_t = unsigned _BitInt(8);
using int4 = int4_t;
using uint4 = uint4_t;
using int8 = signed char;
using uint8 = unsigned char;
using int16 = short;
using uint16 = unsigned short;
using int32 = int;
using uint32 = unsigned;
using bfloat16 = __bf16;
using addr_t = int32_t;

// Two 4-bit elements share a lane, the even one in the low nibble.
using v2int4 = bint8_t;
using v2uint4 = buint8_t;

// Accumulator elements only ever name a kind of accumulator.
struct acc16 {};
struct acc24 {};
struct acc32 {
  int32_t bits;
};
struct acc40 {};
using acc48 = int64_t;
using acc48_t = acc48;
struct acc56 {};
struct acc64 {
  int64_t bits;
};
struct accfloat {
  uint32_t bits;
};
// NOLINTBEGIN(bugprone-reserved-identifier)
using __acc32 = acc32;
using __acc64 = acc64;
using __accfloat = accfloat;
// NOLINTEND(bugprone-reserved-identifier)

namespace tilesim {

// Peano's accumulators are built-in types. Stock clang tells vectors apart only by their lane type,
// so each kind borrows an integer type that no other vector uses. A float accumulator's lanes hold
// the bits of floats. intrinsics/operators.h says what becomes of `+` and the like.
using Acc32Lane = long;
using Acc64Lane = long long;
using AccFloatLane = unsigned long;

inline constexpr bool is_aie2 = __AIE_ARCH__ == 20;
inline constexpr bool is_aie2p = __AIE_ARCH__ == 21;

/// The widest load or store, and so the most alignment that a vector needs.
inline constexpr unsigned widest_access = is_aie2 ? 32 : 64;
inline constexpr unsigned widest_accumulator = is_aie2 ? 128 : 256;

template <class V>
concept Nibbles = VectorOf<V, v2int4, v2uint4>;
template <class V>
concept Integers = VectorOf<V, int8, uint8, int16, uint16, int32, uint32>;
template <class V>
concept Floats = VectorOf<V, bfloat16, float>;
template <class V>
concept Accumulator = VectorOf<V, Acc32Lane, Acc64Lane, AccFloatLane>;

}  // namespace tilesim

// Each list calls X(name, lane type, size in bytes) for the vectors of one size.
// clang-format off
#define TILESIM_INTEGER_VECTORS(X, n4, n8, n16, n32)                      \
  X(v##n4##int4, v2int4, n8)   X(v##n4##uint4, v2uint4, n8)               \
  X(v##n8##int8, int8, n8)     X(v##n8##uint8, uint8, n8)                 \
  X(v##n16##int16, int16, n8)  X(v##n16##uint16, uint16, n8)              \
  X(v##n32##int32, int32, n8)  X(v##n32##uint32, uint32, n8)
#define TILESIM_DATA_VECTORS(X, n4, n8, n16, n32)                         \
  TILESIM_INTEGER_VECTORS(X, n4, n8, n16, n32)                            \
  X(v##n16##bfloat16, bfloat16, n8)  X(v##n32##float, float, n8)
#define TILESIM_ACCUMULATORS(X, n8, n32, n64)                             \
  X(v##n32##acc32, tilesim::Acc32Lane, n8)                                \
  X(v##n64##acc64, tilesim::Acc64Lane, n8)                                \
  X(v##n32##accfloat, tilesim::AccFloatLane, n8)

#define TILESIM_VECTORS_64(X)   TILESIM_DATA_VECTORS(X, 16, 8, 4, 2)
#define TILESIM_VECTORS_128(X)  TILESIM_DATA_VECTORS(X, 32, 16, 8, 4)
#define TILESIM_VECTORS_256(X)  TILESIM_DATA_VECTORS(X, 64, 32, 16, 8)
#define TILESIM_VECTORS_512(X)  TILESIM_DATA_VECTORS(X, 128, 64, 32, 16)
#define TILESIM_VECTORS_1024(X) TILESIM_DATA_VECTORS(X, 256, 128, 64, 32)
#define TILESIM_ACCUMULATORS_256(X)  TILESIM_ACCUMULATORS(X, 32, 8, 4)
#define TILESIM_ACCUMULATORS_512(X)  TILESIM_ACCUMULATORS(X, 64, 16, 8)
#define TILESIM_ACCUMULATORS_1024(X) TILESIM_ACCUMULATORS(X, 128, 32, 16)
#if __AIE_ARCH__ == 21
#define TILESIM_ACCUMULATORS_2048(X) TILESIM_ACCUMULATORS(X, 256, 64, 32)
#else
#define TILESIM_ACCUMULATORS_2048(X)
#endif

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_DEFINE(name, lane, bytes)                                 \
  typedef lane name __attribute__((vector_size(bytes),                    \
      aligned(bytes < tilesim::widest_access ? bytes : tilesim::widest_access)));
// NOLINTEND(bugprone-macro-parentheses)

TILESIM_DEFINE(v4int4, v2int4, 2)    TILESIM_DEFINE(v4uint4, v2uint4, 2)
TILESIM_DEFINE(v2int8, int8, 2)      TILESIM_DEFINE(v2uint8, uint8, 2)
TILESIM_DEFINE(v8int4, v2int4, 4)    TILESIM_DEFINE(v8uint4, v2uint4, 4)
TILESIM_DEFINE(v4int8, int8, 4)      TILESIM_DEFINE(v4uint8, uint8, 4)
TILESIM_DEFINE(v2int16, int16, 4)    TILESIM_DEFINE(v2uint16, uint16, 4)
TILESIM_DEFINE(v2bfloat16, bfloat16, 4)
TILESIM_VECTORS_64(TILESIM_DEFINE)
TILESIM_VECTORS_128(TILESIM_DEFINE)
TILESIM_VECTORS_256(TILESIM_DEFINE)
TILESIM_VECTORS_512(TILESIM_DEFINE)
TILESIM_VECTORS_1024(TILESIM_DEFINE)
TILESIM_ACCUMULATORS_256(TILESIM_DEFINE)
TILESIM_ACCUMULATORS_512(TILESIM_DEFINE)
TILESIM_ACCUMULATORS_1024(TILESIM_DEFINE)
TILESIM_ACCUMULATORS_2048(TILESIM_DEFINE)
TILESIM_DEFINE(v64float, float, 256)
#if __AIE_ARCH__ == 21
TILESIM_DEFINE(v64int32, int32, 256)
#endif

// A complex element is one lane.
#define TILESIM_COMPLEX_VECTORS(n)                                        \
  TILESIM_DEFINE(v##n##cint16, signed _BitInt(32), 4 * (n))               \
  TILESIM_DEFINE(v##n##cuint16, unsigned _BitInt(32), 4 * (n))
#define TILESIM_WIDE_COMPLEX_VECTORS(n)                                   \
  TILESIM_COMPLEX_VECTORS(n)                                              \
  TILESIM_DEFINE(v##n##cint32, signed _BitInt(64), 8 * (n))               \
  TILESIM_DEFINE(v##n##cuint32, unsigned _BitInt(64), 8 * (n))
TILESIM_WIDE_COMPLEX_VECTORS(2)  TILESIM_WIDE_COMPLEX_VECTORS(4)
TILESIM_WIDE_COMPLEX_VECTORS(8)  TILESIM_WIDE_COMPLEX_VECTORS(16)
TILESIM_COMPLEX_VECTORS(32)
#undef TILESIM_WIDE_COMPLEX_VECTORS
#undef TILESIM_COMPLEX_VECTORS
#undef TILESIM_DEFINE

// Only ever pointed to: the pointer's type picks a compressed load.
#define TILESIM_COMPRESSED(name, ...) struct name##_compress { int x; };
TILESIM_INTEGER_VECTORS(TILESIM_COMPRESSED, 64, 32, 16, 8)
TILESIM_INTEGER_VECTORS(TILESIM_COMPRESSED, 128, 64, 32, 16)
TILESIM_COMPRESSED(v16bfloat16)
TILESIM_COMPRESSED(v32bfloat16)
#undef TILESIM_COMPRESSED

// The machine has no 64-bit vector lanes: these are pairs of 32-bit ones.
using v4int64 = v8int32;
using v4uint64 = v8uint32;
using v8int64 = v16int32;
using v8uint64 = v16uint32;
using v16int64 = v32int32;
using v16uint64 = v32uint32;
using mask64 = v2uint32;
// clang-format on

#if __AIE_ARCH__ == 21

// Block floating point: int8 mantissas that share an exponent by eights or by sixteens.
struct bfp16ebs8 {};
struct bfp16ebs16 {};

struct __attribute__((packed, aligned(8))) v64bfp16ebs8 {
  v64int8 mantissa;
  v8int8 exponent;
};
struct __attribute__((packed, aligned(8))) v64bfp16ebs16 {
  v64int8 mantissa;
  v8int8 exponent;  ///< Each of the four is held twice.
};
struct __attribute__((packed, aligned(8))) v128bfp16ebs8 {
  v64int8 mantissaX0, mantissaX1;
  v8int8 exponentE0, exponentE1;
};
struct __attribute__((packed, aligned(8))) v128bfp16ebs16 {
  v64int8 mantissaX0, mantissaX1;
  v8int8 exponentE0, exponentE1;
};

// Only ever pointed to: the pointer's type picks a FIFO load or store.
struct v64bfp16ebs8_unaligned {};
struct v64bfp16ebs16_unaligned {};
struct v128bfp16ebs8_unaligned {};
struct v128bfp16ebs16_unaligned {};
struct v128bfp16ebs8_sparse_unaligned {};
struct v128bfp16ebs16_sparse_unaligned {};
struct v256bfp16ebs8_sparse_unaligned {};
struct v256bfp16ebs16_sparse_unaligned {};

using sparse_fifo_t = v32int32;
struct fifo_state_t {
  sparse_fifo_t fifo;
  int pos;
  v16int32 extra;
};

#endif
