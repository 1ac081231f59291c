// Changes of lane width: to and from accumulators, and packing.
#pragma once

#include "chunks.hpp"
#include "compare.hpp"
#include "shuffle.hpp"

namespace aie::detail {

/// How many lanes one conversion intrinsic takes: 256 or 512 bits of vector, if the accumulator
/// register holds that many.
template <class T, class Tag, unsigned Elems>
inline constexpr unsigned conversion_lanes =
    tilesim::is_aie2 && is_floating_point_v<T>
        ? 16
        : std::clamp(
              Elems, 256 / type_bits_v<T>,
              std::min(512 / type_bits_v<T>, 8 * tilesim::widest_accumulator / accum_bits_v<Tag>));

// These intrinsics carry their result's type in their name.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_SRS(type)                                               \
  TILESIM_INLINE type srs_into(type*, auto acc, int shift, bool sign) { \
    return ::srs_to_##type(acc, shift, sign);                           \
  }
#define TILESIM_UPS(type)                                             \
  TILESIM_INLINE type ups_into(type*, auto v, int shift, bool sign) { \
    return ::ups_to_##type(v, shift, sign);                           \
  }
#define TILESIM_BF16(n)                                                          \
  TILESIM_INLINE auto srs_into(v##n##bfloat16*, v##n##accfloat acc, int, bool) { \
    return ::to_v##n##bfloat16(acc);                                             \
  }                                                                              \
  TILESIM_INLINE auto ups_into(v##n##accfloat*, v##n##bfloat16 v, int, bool) {   \
    return ::ups_to_v##n##accfloat(v);                                           \
  }
// clang-format off
TILESIM_BF16(16)
TILESIM_SRS(v32int8)  TILESIM_SRS(v32uint8)
TILESIM_SRS(v16int16) TILESIM_SRS(v16uint16) TILESIM_SRS(v32int16) TILESIM_SRS(v32uint16)
TILESIM_SRS(v8int32)  TILESIM_SRS(v8uint32)  TILESIM_SRS(v16int32) TILESIM_SRS(v16uint32)
TILESIM_UPS(v16acc32) TILESIM_UPS(v32acc32)  TILESIM_UPS(v8acc64)  TILESIM_UPS(v16acc64)
#if __AIE_ARCH__ == 21
TILESIM_BF16(32)
TILESIM_SRS(v64int8)  TILESIM_SRS(v64uint8)  TILESIM_UPS(v64acc32) TILESIM_UPS(v32acc64)
#endif
#undef TILESIM_SRS
#undef TILESIM_UPS
#undef TILESIM_BF16
// NOLINTEND(bugprone-macro-parentheses)

/// The narrowest lanes that an accumulator converts to or from in one step.
template <class Tag>
inline constexpr unsigned narrowest_bits = accum_bits_v<Tag> / 4;
// clang-format on

inline constexpr auto shift_matters = [](auto lanes, int shift) {
  return in_lanes_of<int32>(lanes) & -int(shift != 0);
};

/// Kernels also park floats in an acc32 and integers in an accfloat, which moves their bits.
template <class T, class Tag>
concept Convertible =
    (is_floating_point_v<T> == is_floating_point_v<Tag> && is_complex_v<T> == is_complex_v<Tag>) ||
    (!is_complex_v<T> && type_bits_v<T> == 32 && accum_lane_bits_v<Tag> == 32);

template <class T, class Tag, unsigned Elems>
TILESIM_INLINE vector<T, Elems> shifted_down(const accum<Tag, Elems>& acc, int shift, bool sign) {
  static_assert(Convertible<T, Tag>, "between integers and floats, use to_float or to_fixed");
  if constexpr (is_complex_v<T>) {
    return vector_cast<T>(shifted_down<Component<T>>(as_parts(acc), shift, sign));
  } else if constexpr (type_bits_v<T> == accum_bits_v<Tag>) {
    // A plain move. As in AMD's API, the shift is ignored.
    if (is_floating_point_v<T> || known(shift == 0)) return vector_cast<T>(acc);
    return judged_lanes({"ignored-shift", "to_vector from acc32 to 32-bit lanes ignores its shift",
                         "shift the vector afterwards with aie::downshift, or accumulate in acc64"},
                        shift_matters, vector_cast<T>(acc), shift);
  } else if constexpr (type_bits_v<T> < narrowest_bits<Tag>) {
    // AMD's API packs what each 1024 bits of accumulator give.
    constexpr unsigned lanes = tilesim::is_aie2 && type_bits_v<T> == 8 ? 16 : Elems;
    return in_pieces<lanes>(
        [&](const auto& piece) {
          [[clang::always_inline]] return shifted_down<Wider<T>>(piece, shift, sign)
              .pack_sign(sign);
        },
        acc);
  } else {
    using Piece = vector<T, conversion_lanes<T, Tag, Elems>>;
    return in_pieces<Piece::size()>(
        [&](const auto& piece) -> Piece {
          return srs_into(static_cast<typename Piece::native_type*>(nullptr), piece.to_native(),
                          shift, sign);
        },
        acc);
  }
}

template <class Tag, class T, unsigned Elems>
TILESIM_INLINE accum<Tag, Elems> shifted_up(const vector<T, Elems>& v, int shift, bool sign) {
  static_assert(Convertible<T, Tag>, "between integers and floats, use to_float or to_fixed");
  if constexpr (is_complex_v<T>) {
    return from_parts<accum<Tag, Elems>>(shifted_up<Component<Tag>>(as_parts(v), shift, sign));
  } else if constexpr (type_bits_v<T> == accum_bits_v<Tag>) {
    if (is_floating_point_v<T> || known(shift == 0)) return vector_cast<Tag>(v);
    if (known(shift != 0)) tilesim::marker::assertion(false);
    return judged_lanes(
        {"ignored-shift", "from_vector from 32-bit lanes to acc32 ignores its shift",
         "shift the vector first with aie::upshift, or accumulate in acc64"},
        shift_matters, vector_cast<Tag>(v), shift);
  } else if constexpr (type_bits_v<T> < narrowest_bits<Tag>) {
    return shifted_up<Tag>(v.unpack_sign(sign), shift, sign);
  } else {
    using Piece = accum<Tag, conversion_lanes<T, Tag, Elems>>;
    return in_pieces<Piece::size()>(
        [&](const auto& piece) -> Piece {
          return ups_into(static_cast<typename Piece::storage_t*>(nullptr), piece.to_native(),
                          shift, sign);
        },
        v);
  }
}

template <class To, class From, unsigned Elems>
TILESIM_INLINE vector<To, Elems> widened(const vector<From, Elems>& v, bool sign) {
  static_assert(UnpackableFrom<To, From>, "unpack makes integers wider");
  if constexpr (is_complex_v<From>) {
    return vector_cast<To>(widened<Component<To>>(as_parts(v), sign));
  } else if constexpr (type_bits_v<To> != 2 * type_bits_v<From>) {
    return shifted_down<To>(shifted_up<acc32>(v, 0, sign), 0, sign);
  } else if constexpr (type_bits_v<To> < 32) {
    return in_pieces<native_vector_length_v<To>>(
        [&](const auto& piece) {
          return vector(::unpack(piece.to_native(), sign)).template cast_to<To>();
        },
        v);
  } else {
    // No instruction unpacks 16 bits, so each lane is interleaved with its upper half.
    auto upper = zeros<From, Elems>();
    if constexpr (is_signed_v<From> && is_signed_v<To>) {
      upper = aie::select(From(0), From(sign ? -1 : 0), aie::lt(v, From(0)));
    }
    return aie::concat(interleave_zip(v, upper, 1)).template cast_to<To>();
  }
}

template <class To, class From, unsigned Elems>
TILESIM_INLINE vector<To, Elems> narrowed(const vector<From, Elems>& v, bool sign) {
  static_assert(PackableFrom<To, From>, "pack makes integers narrower");
  if constexpr (is_complex_v<From>) {
    return vector_cast<To>(narrowed<Component<To>>(as_parts(v), sign));
  } else if constexpr (type_bits_v<From> <= 16 && 2 * type_bits_v<To> == type_bits_v<From>) {
    return in_pieces<native_vector_length_v<From>>(
        [&](const auto& piece) {
          return vector(::pack(piece.to_native(), sign)).template cast_to<To>();
        },
        v);
  } else {
    return shifted_down<To>(shifted_up<acc32>(v, 0, sign), 0, sign);
  }
}

}  // namespace aie::detail
