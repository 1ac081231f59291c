// What Peano declares so that AMD's aie_api parses, and gives no body. A kernel that reaches one of
// these is refused by name, where Peano's would fail to link.
#pragma once

#include "../complex_types.h"
#include "integer.h"

#if __AIE_ARCH__ == 21
// These four alone have bodies.
TILESIM_INLINE int as_int32(float value) { return __builtin_bit_cast(int, value); }
TILESIM_INLINE long long as_int64(double value) { return __builtin_bit_cast(long long, value); }
TILESIM_INLINE float as_float(int bits) { return __builtin_bit_cast(float, bits); }
TILESIM_INLINE double as_double(long long bits) { return __builtin_bit_cast(double, bits); }
#endif

using cint32_w64 = cint32;
struct v2cacc64 {};
struct v4cacc64 {};
struct v8cacc64 {};
struct v1cfloat {};
struct v2cfloat {};
struct v4cfloat {};
struct v8cfloat {};
struct v16cfloat {};
struct v8cint16_compress {};
struct v16cint16_compress {};
struct v4cint32_compress {};
struct v8cint32_compress {};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_HALVES(Half, Whole) \
  Whole undef_##Whole();            \
  Half extract_##Half(Whole, int);  \
  Whole insert(Whole, int, Half);   \
  Whole set_##Whole(int, Half);     \
  Whole concat(Half, Half);
#define TILESIM_QUARTERS(Quarter, Whole) \
  Quarter extract_##Quarter(Whole, int); \
  Whole insert(Whole, int, Quarter);     \
  Whole set_##Whole(int, Quarter);       \
  Whole concat(Quarter, Quarter, Quarter, Quarter);
#define TILESIM_STREAM(V) \
  V get_ss_##V();         \
  V get_ss_##V(bool&);    \
  void put_ms(V, int = 0);
#define TILESIM_RESIZE(V, Acc)                     \
  V srs_to_##V(Acc, int, int = 1);                 \
  V srs_to_##V##_conf(Acc, int, crsat_t, crrnd_t); \
  Acc ups_to_##Acc(V, int, int = 1);               \
  Acc lups(V, int, int = 1);
#define TILESIM_CASCADE(V) \
  V get_scd_##V(int = 1);  \
  void put_mcd(V, int = 1);
// The vectors of one element type, with 128, 256, 512 and 1024 bits.
#define TILESIM_SIZES(Q, W, X, Y) \
  Q undef_##Q();                  \
  TILESIM_HALVES(Q, W)            \
  TILESIM_HALVES(W, X)            \
  TILESIM_HALVES(X, Y)            \
  TILESIM_QUARTERS(Q, X)          \
  TILESIM_QUARTERS(W, Y)          \
  TILESIM_STREAM(Q)               \
  TILESIM_STREAM(W)               \
  TILESIM_STREAM(X)               \
  TILESIM_STREAM(Y)               \
  TILESIM_CASCADE(X)              \
  TILESIM_CASCADE(Y)
#define TILESIM_ELEMENTS(V, Element) \
  V shiftx(V, V, int, unsigned);     \
  V shift_bytes(V, V, unsigned);     \
  V shift(V, V, unsigned);           \
  V shuffle(V, V, unsigned);         \
  V shuffle(V, unsigned);            \
  V shiftl_elem(V, Element);         \
  V shiftr_elem(V, Element);         \
  V insert(V, int, Element);         \
  Element extract_elem(V, int, int = 0);
#define TILESIM_INTEGER_ELEMENTS(V, Element, suffix) \
  TILESIM_ELEMENTS(V, Element)                       \
  V broadcast_##suffix(Element);                     \
  V broadcast_to_##V(Element);                       \
  V broadcast_zero_##suffix();                       \
  V broadcast_zero_to_##V();                         \
  V broadcast_one_##suffix();                        \
  V broadcast_one_to_##V();                          \
  V broadcast_elem(V, int);                          \
  V shuffle_##suffix(Element, unsigned);             \
  V upd_elem(V, int, Element);                       \
  Element ext_elem(V, int, int = 0);
#define TILESIM_DELAY(bundles) \
  int delay##bundles(int);     \
  void* delay##bundles(void*);
// NOLINTEND(bugprone-macro-parentheses)

TILESIM_SIZES(v4cint16, v8cint16, v16cint16, v32cint16)
TILESIM_SIZES(v2cint32, v4cint32, v8cint32, v16cint32)
TILESIM_INTEGER_ELEMENTS(v16cint16, cint16, c16)
TILESIM_INTEGER_ELEMENTS(v8cint32, cint32, c32)
v2cint16 ext_v2cint16(v16cint16, int, int = 0);
v2cint16 extract_v2cint16(v16cint16, int, int = 0);

v2cacc64 undef_v2cacc64();
TILESIM_HALVES(v2cacc64, v4cacc64)
TILESIM_HALVES(v4cacc64, v8cacc64)
TILESIM_QUARTERS(v2cacc64, v8cacc64)
TILESIM_CASCADE(v4cacc64)
TILESIM_CASCADE(v8cacc64)
TILESIM_RESIZE(v8cint16, v8cacc64)
TILESIM_RESIZE(v4cint32, v4cacc64)
TILESIM_RESIZE(v8cint32, v8cacc64)
v8cint16 ssrs(v8cacc64, int, int = 1);
v4cint32 lsrs(v4cacc64, int, int = 1);
v8cint32 lsrs(v8cacc64, int, int = 1);
TILESIM_STREAM(cint16)

unsigned as_uint32(cint16);
int as_int32(cint16);
cint16 as_cint16(int);
cint16 as_cint16(unsigned);
int get_real(cint32);
int get_imag(cint32);
cint32 upd_real(cint32, int);
cint32 upd_imag(cint32, int);
int zeroextend4(int);
int signextend4(int);
v2uint32 ext_vu2int32(v16uint32, int);

void* add_2d_int(void*, int, int, addr_t, addr_t, addr_t&);
void* add_2d_byte_int(void*, int, int, addr_t, addr_t, addr_t&);
void* add_3d_int(void*, int, int, int, addr_t, addr_t, addr_t&, addr_t, addr_t, addr_t&);
void* add_3d_byte_int(void*, int, int, int, addr_t, addr_t, addr_t&, addr_t, addr_t, addr_t&);
unsigned packet_header(unsigned, unsigned);
unsigned ctrl_packet_header(unsigned, unsigned, unsigned, unsigned);
TILESIM_DELAY(1)
TILESIM_DELAY(2)
TILESIM_DELAY(3)
TILESIM_DELAY(4)
TILESIM_DELAY(5)
TILESIM_DELAY(6)

#if __AIE_ARCH__ == 20

struct v4caccfloat {};
struct v8caccfloat {};
struct v16caccfloat {};
struct v2cbfloat16 {};
struct v4cbfloat16 {};
struct v8cbfloat16 {};
struct v16cbfloat16 {};
struct v32cbfloat16 {};

TILESIM_SIZES(v2cfloat, v4cfloat, v8cfloat, v16cfloat)
TILESIM_SIZES(v4cbfloat16, v8cbfloat16, v16cbfloat16, v32cbfloat16)
TILESIM_ELEMENTS(v8cfloat, cfloat)
TILESIM_ELEMENTS(v16cbfloat16, cbfloat16)
v2cbfloat16 undef_v2cbfloat16();
v4caccfloat undef_v4caccfloat();
TILESIM_HALVES(v4caccfloat, v8caccfloat)
TILESIM_HALVES(v8caccfloat, v16caccfloat)
TILESIM_QUARTERS(v4caccfloat, v16caccfloat)
TILESIM_CASCADE(v8caccfloat)
TILESIM_CASCADE(v16caccfloat)
float get_lo(v1cfloat);
float get_hi(v1cfloat);

// AIE2P has bodies for these.
#define TILESIM_UPS_CONF(name)          \
  template <class V, class... Settings> \
  decltype(name(V{}, 0)) name##_conf(V, int, Settings...);
TILESIM_UPS_CONF(sups)
TILESIM_UPS_CONF(lups)
TILESIM_UPS_CONF(ups_to_v16acc32)
TILESIM_UPS_CONF(ups_to_v32acc32)
TILESIM_UPS_CONF(ups_to_v8acc64)
TILESIM_UPS_CONF(ups_to_v16acc64)
#undef TILESIM_UPS_CONF
float getf_ss();
float getf_ss(bool&);
v2bfloat16 get_ss_v2bfloat16();
v2bfloat16 get_ss_v2bfloat16(bool&);
unsigned get_symsat();
v16acc32 get_scd(int = 1);
v8acc64 getl_scd(int = 1);
v16accfloat getf_scd(int = 1);
v32acc32 get_scd_lo(int = 1);
v32acc32 get_scd_hi(int = 1);
v16acc64 getl_scd_lo(int = 1);
v16acc64 getl_scd_hi(int = 1);

v32int32 insert_element(v32int32, int, int);
v32acc32 insert_element(v32acc32, int, int);
v16acc64 insert_element(v16acc64, int, long long);
int extract_element(v32int32, int);
int extract_element(v32acc32, int);
long long extract_element(v16acc64, int);

#else

struct v16cacc64 {};
TILESIM_HALVES(v8cacc64, v16cacc64)
TILESIM_QUARTERS(v4cacc64, v16cacc64)
TILESIM_CASCADE(v16cacc64)

#endif
#undef TILESIM_HALVES
#undef TILESIM_QUARTERS
#undef TILESIM_STREAM
#undef TILESIM_RESIZE
#undef TILESIM_CASCADE
#undef TILESIM_SIZES
#undef TILESIM_ELEMENTS
#undef TILESIM_INTEGER_ELEMENTS
#undef TILESIM_DELAY
