// Complex scalars, and the tags of complex accumulators.
#pragma once

#include "types.h"

struct cint16 {
  int16 real, imag;

  cint16() = default;
  constexpr cint16(int16 real, int16 imag = 0) : real(real), imag(imag) {}
};

#define TILESIM_COMPLEX(name, Part) \
  struct name {                     \
    Part real, imag;                \
  };                                \
  using name##_t = name;
TILESIM_COMPLEX(cint8, int8)
TILESIM_COMPLEX(cuint8, uint8)
TILESIM_COMPLEX(cuint16, uint16)
TILESIM_COMPLEX(cint32, int32)
TILESIM_COMPLEX(cuint32, uint32)
TILESIM_COMPLEX(cint64, int64_t)
TILESIM_COMPLEX(cuint64, uint64_t)
TILESIM_COMPLEX(cacc48, int64_t)
TILESIM_COMPLEX(cfloat, float)
#if __AIE_ARCH__ == 20
TILESIM_COMPLEX(cbfloat16, bfloat16)
#endif
#undef TILESIM_COMPLEX
using cint16_t = cint16;

inline int as_int(cuint16 value) { return __builtin_bit_cast(int, value); }

// Which terms of a complex product are negated.
#define OP_TERM_NEG_COMPLEX 0x0A
#define OP_TERM_NEG_COMPLEX_CONJUGATE_X 0xA0
#define OP_TERM_NEG_COMPLEX_CONJUGATE_Y 0x50
#define OP_TERM_NEG_COMPLEX_CONJUGATE_X_Y 0xFA
#define OP_TERM_NEG_COMPLEX_CONJUGATE_BUTTERFLY 0xC6
#define OP_TERM_NEG_COMPLEX_BUTTERFLY 0x9C

struct cacc16 {};
struct cacc24 {};
struct cacc32 {};
struct cacc40 {};
struct cacc56 {};
struct cacc64 {};
struct caccfloat {};
