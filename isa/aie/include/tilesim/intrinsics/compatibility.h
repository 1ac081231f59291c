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
struct v4cacc64 {
  v4cacc64() = default;
  v4cacc64(v8cint32);
  operator v8cint32();
};
struct v8cacc64 {};
struct v1cfloat {};
struct v2cfloat {};
struct v4cfloat {};
struct v8cfloat {
  v8cfloat() = default;
  v8cfloat(v8cint32);
};
struct v16cfloat {};
struct v8cint16_compress {};
struct v16cint16_compress {};
struct v4cint32_compress {};
struct v8cint32_compress {};

// NOLINTBEGIN(bugprone-macro-parentheses)
/// The label is for the refusal, since a signature with a vector of _BitInt does not demangle.
#define TILESIM_BODILESS(Result, name, ...) Result name(__VA_ARGS__) asm(#name "(...)");

#define TILESIM_HALVES(Half, Whole)                  \
  Whole undef_##Whole();                             \
  TILESIM_BODILESS(Half, extract_##Half, Whole, int) \
  TILESIM_BODILESS(Whole, insert, Whole, int, Half)  \
  TILESIM_BODILESS(Whole, set_##Whole, int, Half)    \
  TILESIM_BODILESS(Whole, concat, Half, Half)
#define TILESIM_QUARTERS(Quarter, Whole)                   \
  TILESIM_BODILESS(Quarter, extract_##Quarter, Whole, int) \
  TILESIM_BODILESS(Whole, insert, Whole, int, Quarter)     \
  TILESIM_BODILESS(Whole, set_##Whole, int, Quarter)       \
  TILESIM_BODILESS(Whole, concat, Quarter, Quarter, Quarter, Quarter)
#define TILESIM_STREAM(V)                    \
  V get_ss_##V();                            \
  V get_ss_##V(bool&);                       \
  TILESIM_BODILESS(void, put_ms, V, int = 0) \
  TILESIM_BODILESS(void, put_ms, V, int, int)
#define TILESIM_SRS(V, name, Acc)            \
  V name(Acc, int, int = 1);                 \
  V name##_conf(Acc, int, crsat_t, crrnd_t); \
  V name##_conf(Acc, int, int, crsat_t, crrnd_t);
#define TILESIM_UPS(Acc, name, V)                     \
  TILESIM_BODILESS(Acc, name, V, int, int = 1)        \
  TILESIM_BODILESS(Acc, name##_conf, V, int, crsat_t) \
  TILESIM_BODILESS(Acc, name##_conf, V, int, int, crsat_t)
#define TILESIM_RESIZE(V, Acc, srs) \
  TILESIM_SRS(V, srs, Acc)          \
  TILESIM_SRS(V, srs_to_##V, Acc)   \
  TILESIM_UPS(Acc, lups, V)         \
  TILESIM_UPS(Acc, ups_to_##Acc, V)
#define TILESIM_NOT_WAITING(T, get) \
  T get(bool&);                     \
  T get(bool&, bool&);
#define TILESIM_CASCADE(V) \
  V get_scd_##V(int = 1);  \
  TILESIM_BODILESS(void, put_mcd, V, int = 1)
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
#define TILESIM_ELEMENTS(V, Element)               \
  TILESIM_BODILESS(V, shiftx, V, V, int, unsigned) \
  TILESIM_BODILESS(V, shift_bytes, V, V, unsigned) \
  TILESIM_BODILESS(V, shift, V, V, unsigned)       \
  TILESIM_BODILESS(V, shuffle, V, V, unsigned)     \
  TILESIM_BODILESS(V, shuffle, V, unsigned)        \
  TILESIM_BODILESS(V, shiftl_elem, V, Element)     \
  TILESIM_BODILESS(V, shiftr_elem, V, Element)     \
  TILESIM_BODILESS(V, insert, V, int, Element)     \
  TILESIM_BODILESS(Element, extract_elem, V, int, int = 0)
#define TILESIM_INTEGER_ELEMENTS(V, Element, suffix) \
  TILESIM_ELEMENTS(V, Element)                       \
  V broadcast_##suffix(Element);                     \
  V broadcast_to_##V(Element);                       \
  V broadcast_zero_##suffix();                       \
  V broadcast_zero_to_##V();                         \
  V broadcast_one_##suffix();                        \
  V broadcast_one_to_##V();                          \
  TILESIM_BODILESS(V, broadcast_elem, V, int)        \
  V shuffle_##suffix(Element, unsigned);             \
  TILESIM_BODILESS(V, upd_elem, V, int, Element)     \
  TILESIM_BODILESS(Element, ext_elem, V, int, int = 0)
#define TILESIM_DELAY(bundles) \
  int delay##bundles(int);     \
  void* delay##bundles(void*);
// NOLINTEND(bugprone-macro-parentheses)

TILESIM_SIZES(v4cint16, v8cint16, v16cint16, v32cint16)
TILESIM_SIZES(v2cint32, v4cint32, v8cint32, v16cint32)
TILESIM_INTEGER_ELEMENTS(v16cint16, cint16, c16)
TILESIM_INTEGER_ELEMENTS(v8cint32, cint32, c32)
TILESIM_BODILESS(v2cint16, ext_v2cint16, v16cint16, int, int = 0)
TILESIM_BODILESS(v2cint16, extract_v2cint16, v16cint16, int, int = 0)
TILESIM_BODILESS(v16cint16, insert, v16cint16, int, v2cint16)
TILESIM_BODILESS(v16cint16, broadcast_to_v16cint16, v2cint16)

v2cacc64 undef_v2cacc64();
TILESIM_HALVES(v2cacc64, v4cacc64)
TILESIM_HALVES(v4cacc64, v8cacc64)
TILESIM_QUARTERS(v2cacc64, v8cacc64)
TILESIM_CASCADE(v4cacc64)
TILESIM_CASCADE(v8cacc64)
TILESIM_RESIZE(v8cint16, v8cacc64, ssrs)
TILESIM_RESIZE(v4cint32, v4cacc64, lsrs)
TILESIM_RESIZE(v8cint32, v8cacc64, lsrs)
TILESIM_STREAM(cint16)
TILESIM_NOT_WAITING(cint16, get_ss_nb_cint16)
void put_ms_nb(cint16, bool&);
void put_ms_nb(cint16, int, bool&);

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
int scalar_abs(int);
void dstep(unsigned, unsigned, unsigned&, unsigned&, unsigned);
void nop(unsigned = 1);
int compute_control(int, int, int, int, int, int, int, int, int, int, int);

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
struct v16cbfloat16 {
  v16cbfloat16() = default;
  v16cbfloat16(v16cint16);
  operator v16cint16();
};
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
TILESIM_BODILESS(unsigned long long, ext_u64, v16cint16, int, int)
TILESIM_SRS(v8cint32, srs_to_cint32, v8cacc64)
v8cbfloat16 to_v8cbfloat16(v8caccfloat);
v16cbfloat16 to_v16cbfloat16(v16caccfloat);
v8caccfloat ups(v8cbfloat16);
v8caccfloat ups_to_v8caccfloat(v8cbfloat16);
v16caccfloat ups_to_v16caccfloat(v16cbfloat16);

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_LOGIC(V) \
  V band(V, V);          \
  V bor(V, V);           \
  V bxor(V, V);          \
  V bneg(V);             \
  V sel(V, V, unsigned);
#define TILESIM_WITH_SIGN(bits, count, Mask)                     \
  v##count##int##bits neg_gtz(v##count##int##bits, bool, Mask&); \
  v##count##uint##bits neg_gtz(v##count##uint##bits, bool, Mask&);
// The steps of a float multiply, with their flags.
#define TILESIM_FLAGGED(name, V)                            \
  v16accfloat mul_##name(V, V, int);                        \
  v16accfloat mac_##name(V, V, v16accfloat, int, int, int); \
  v16accfloat msc_##name(V, V, v16accfloat, int, int, int);
#define TILESIM_ACCURACY(level)                               \
  TILESIM_FLAGGED(elem_16_accuracy_##level##_inner, v16float) \
  TILESIM_FLAGGED(4x8_8x4_accuracy_##level##_inner, v32float)
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_LOGIC(v8cfloat)
TILESIM_LOGIC(v16cbfloat16)
TILESIM_WITH_SIGN(8, 64, unsigned long long)
TILESIM_WITH_SIGN(16, 32, unsigned)
TILESIM_WITH_SIGN(32, 16, unsigned)
TILESIM_ACCURACY(safe)
TILESIM_ACCURACY(fast)
TILESIM_ACCURACY(low)
#undef TILESIM_LOGIC
#undef TILESIM_WITH_SIGN
#undef TILESIM_FLAGGED
#undef TILESIM_ACCURACY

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
TILESIM_NOT_WAITING(float, getf_ss_nb)
TILESIM_NOT_WAITING(v2bfloat16, get_ss_nb_v2bfloat16)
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
TILESIM_RESIZE(v16cint16, v16cacc64, ssrs)
v16cacc64 insert(v16cacc64, int, v2cacc64);
TILESIM_BODILESS(v16cint16, upd_elem, v16cint16, int, v2cint16)
TILESIM_BODILESS(v2cint16, extract_mask64, v16cint16, int, int)
v128bfp16ebs8 shuffle(v128bfp16ebs8, unsigned);
v64int4* floor(v64int4*);

#define TILESIM_TO_BFLOAT16(n)                                    \
  v##n##bfloat16 srs(v##n##accfloat);                             \
  v##n##bfloat16 to_v##n##bfloat16_conf(v##n##accfloat, crrnd_t); \
  v##n##bfloat16 srs_to_v##n##bfloat16_conf(v##n##accfloat, crrnd_t);
TILESIM_TO_BFLOAT16(16)
TILESIM_TO_BFLOAT16(32)
#undef TILESIM_TO_BFLOAT16

#endif
#undef TILESIM_HALVES
#undef TILESIM_QUARTERS
#undef TILESIM_STREAM
#undef TILESIM_SRS
#undef TILESIM_UPS
#undef TILESIM_RESIZE
#undef TILESIM_NOT_WAITING
#undef TILESIM_CASCADE
#undef TILESIM_SIZES
#undef TILESIM_ELEMENTS
#undef TILESIM_INTEGER_ELEMENTS
#undef TILESIM_DELAY
