// Changes of lane width: srs from an accumulator, ups into one, pack and unpack.
#pragma once

#include "../../unmodelled.h"
#include "modes.h"

namespace tilesim {

/// A vector and an accumulator that one srs or ups converts between.
template <class V, class Acc>
concept Resizable = Integers<V> && VectorOf<Acc, Acc32Lane, Acc64Lane> &&
                    lanes_of<V> == lanes_of<Acc> && (sizeof(V) == 32 || sizeof(V) == 64) &&
                    (sizeof(Acc) == 2 * sizeof(V) || sizeof(Acc) == 4 * sizeof(V)) &&
                    sizeof(Acc) <= widest_accumulator;

template <unsigned bytes, bool is_signed>
struct IntegerOfSize : UnsignedOfSize<bytes> {};
template <unsigned bytes>
struct IntegerOfSize<bytes, true> {
  using type = __make_signed(typename UnsignedOfSize<bytes>::type);
};

/// Acc with lanes `ratio` times narrower.
template <class Acc, unsigned ratio, bool is_signed>
using Narrowed =
    Vector<typename IntegerOfSize<sizeof(LaneOf<Native<Acc>>) / ratio, is_signed>::type,
           sizeof(Native<Acc>) / ratio>;

/// V with lanes of type Lane.
template <class V, class Lane>
using WithLanes = Vector<Lane, lanes_of<Native<V>> * sizeof(Lane)>;

// clang-format off
template <class Lane> struct Packing {};
template <> struct Packing<v2int4>  { using Wide = int8; };
template <> struct Packing<v2uint4> { using Wide = uint8; };
template <> struct Packing<int8>    { using Wide = int16;  using Narrow = v2int4; };
template <> struct Packing<uint8>   { using Wide = uint16; using Narrow = v2uint4; };
template <> struct Packing<int16>   { using Narrow = int8; };
template <> struct Packing<uint16>  { using Narrow = uint8; };
// clang-format on

template <class V>
using Packed = Vector<typename Packing<LaneOf<Native<V>>>::Narrow, sizeof(Native<V>) / 2>;
template <class V>
using Unpacked = Vector<typename Packing<LaneOf<Native<V>>>::Wide, sizeof(Native<V>) * 2>;

/// The narrow side of a pack or an unpack.
template <class V>
concept PackedRegister = sizeof(V) == 32 || (is_aie2p && sizeof(V) == 64);

}  // namespace tilesim

// The variadic argument is the result's type, which may depend on Acc or V.
#define TILESIM_SRS(name, ...)                                                              \
  template <tilesim::AnyRegister Acc, class V = __VA_ARGS__>                                \
    requires tilesim::Resizable<V, tilesim::Native<Acc>>                                    \
  TILESIM_INLINE V name(Acc acc, int shift, int sign = tilesim::has_signed_lanes<V>) {      \
    return tilesim::op::srs<V>(tilesim::native(acc), shift, sign);                          \
  }                                                                                         \
  template <tilesim::AnyRegister Acc>                                                       \
  TILESIM_INLINE auto name##_conf(Acc acc, int shift, int sign, crsat_t sat, crrnd_t rnd) { \
    const tilesim::ScopedSaturation saturation(sat);                                        \
    const tilesim::ScopedRounding rounding(rnd);                                            \
    return ::name(acc, shift, sign);                                                        \
  }                                                                                         \
  template <tilesim::AnyRegister Acc, class V = __VA_ARGS__>                                \
  TILESIM_INLINE V name##_conf(Acc acc, int shift, crsat_t sat, crrnd_t rnd) {              \
    return ::name##_conf(acc, shift, tilesim::has_signed_lanes<V>, sat, rnd);               \
  }
#define TILESIM_SRS_TO(name) TILESIM_SRS(srs_to_##name, name)

TILESIM_SRS(ssrs, tilesim::Narrowed<Acc, 4, true>)
TILESIM_SRS(ussrs, tilesim::Narrowed<Acc, 4, false>)
TILESIM_SRS(lsrs, tilesim::Narrowed<Acc, 2, true>)
TILESIM_SRS(ulsrs, tilesim::Narrowed<Acc, 2, false>)
TILESIM_SRS_TO(v32int8)
TILESIM_SRS_TO(v32uint8)
TILESIM_SRS_TO(v16int16)
TILESIM_SRS_TO(v16uint16)
TILESIM_SRS_TO(v32int16)
TILESIM_SRS_TO(v32uint16)
TILESIM_SRS_TO(v8int32)
TILESIM_SRS_TO(v8uint32)
TILESIM_SRS_TO(v16int32)
TILESIM_SRS_TO(v16uint32)
#if __AIE_ARCH__ == 21
TILESIM_SRS_TO(v64int8)
TILESIM_SRS_TO(v64uint8)
#else
TILESIM_SRS(srs_to_int32, v16int32)
TILESIM_SRS(srs_to_uint32, v16uint32)
#endif
#undef TILESIM_SRS_TO
#undef TILESIM_SRS

#define TILESIM_PLAIN_UPS(name, ...)                                                  \
  template <tilesim::AnyRegister V, class Acc = __VA_ARGS__>                          \
    requires tilesim::Resizable<tilesim::Native<V>, Acc>                              \
  TILESIM_INLINE Acc name(V vector, int shift,                                        \
                          int sign = tilesim::has_signed_lanes<tilesim::Native<V>>) { \
    return tilesim::op::ups<Acc>(tilesim::native(vector), shift, sign);               \
  }
#if __AIE_ARCH__ == 20
#define TILESIM_UPS TILESIM_PLAIN_UPS
#else
#define TILESIM_UPS(name, ...)                                                               \
  TILESIM_PLAIN_UPS(name, __VA_ARGS__)                                                       \
  template <tilesim::AnyRegister V>                                                          \
  TILESIM_INLINE auto name##_conf(V vector, int shift, int sign, crsat_t sat) {              \
    const tilesim::ScopedSaturation saturation(sat);                                         \
    return ::name(vector, shift, sign);                                                      \
  }                                                                                          \
  template <tilesim::AnyRegister V>                                                          \
  TILESIM_INLINE auto name##_conf(V vector, int shift, crsat_t sat) {                        \
    return ::name##_conf(vector, shift, tilesim::has_signed_lanes<tilesim::Native<V>>, sat); \
  }
#endif
#define TILESIM_UPS_TO(name) TILESIM_UPS(ups_to_##name, name)

TILESIM_UPS(sups, tilesim::WithLanes<V, tilesim::Acc32Lane>)
TILESIM_UPS(lups, tilesim::WithLanes<V, tilesim::Acc64Lane>)
TILESIM_UPS_TO(v16acc32)
TILESIM_UPS_TO(v32acc32)
TILESIM_UPS_TO(v8acc64)
TILESIM_UPS_TO(v16acc64)
#if __AIE_ARCH__ == 21
TILESIM_UPS_TO(v64acc32)
TILESIM_UPS_TO(v32acc64)
#endif
#undef TILESIM_UPS_TO
#undef TILESIM_UPS
#undef TILESIM_PLAIN_UPS

#if __AIE_ARCH__ == 21
// Peano gives no account of how eight floats lie in sixteen lanes.
#define TILESIM_PAIRED(V, Acc)                                                           \
  TILESIM_INLINE V to_##V(Acc acc) { return tilesim::unmodelled<V>(acc); }               \
  TILESIM_INLINE V srs_to_##V(Acc acc) { return to_##V(acc); }                           \
  TILESIM_INLINE Acc ups_to_##Acc(V vector) { return tilesim::unmodelled<Acc>(vector); } \
  TILESIM_INLINE Acc ups(V vector) { return ups_to_##Acc(vector); }
TILESIM_PAIRED(v8float, v16accfloat)
TILESIM_PAIRED(v16float, v32accfloat)
#undef TILESIM_PAIRED
#endif

// The trailing packs rank these below aie::pack and aie::unpack, as Peano's plain overloads rank.
template <tilesim::AnyRegister V, tilesim::PackedRegister Narrow = tilesim::Packed<V>>
TILESIM_INLINE Narrow pack(V vector, int sign = tilesim::has_signed_lanes<Narrow>,
                           tilesim::Never auto...) {
  if constexpr (tilesim::Nibbles<Narrow>) {
    return tilesim::op::pack4<Narrow>(tilesim::native(vector), sign);
  } else {
    return tilesim::op::pack<Narrow>(tilesim::native(vector), sign);
  }
}

template <tilesim::AnyRegister V, class Wide = tilesim::Unpacked<V>>
  requires tilesim::PackedRegister<tilesim::Native<V>>
TILESIM_INLINE Wide unpack(V vector, bool sign = tilesim::has_signed_lanes<Wide>,
                           tilesim::Never auto...) {
  if constexpr (tilesim::Nibbles<tilesim::Native<V>>) {
    return tilesim::op::unpack4<Wide>(tilesim::native(vector), int{sign});
  } else {
    return tilesim::op::unpack<Wide>(tilesim::native(vector), int{sign});
  }
}
