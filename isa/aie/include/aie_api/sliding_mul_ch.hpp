// Depthwise filters: each of `Channels` interleaved signals is filtered by its own coefficients.
// Starts count whole groups of channels, and both vectors are read as rings.
#pragma once

#include "sliding_mul.hpp"

namespace aie {
namespace detail {

template <class Coeff>
using channel_accum_tag_t = std::conditional_t<type_bits_v<Coeff> == 8, acc32, acc64>;

/// The convolution mode for lanes of this width, or one with no rows.
constexpr Shape channel_shape(unsigned bits, unsigned channels) {
  if (channels != 4 && channels != 8) return {};
  if (tilesim::is_aie2)
    return bits == 8 ? Shape::convolution(32 / channels, 32 / channels, channels) : Shape{};
  if (bits == 8) return Shape::convolution(8, 8, 8);
  return bits == 16 && channels == 8 ? Shape::convolution(4, 4, 8) : Shape{};
}

template <class Acc, Shape S, unsigned Channels, unsigned Points, class Coeff, class Data>
TILESIM_INLINE Acc channel_filter(const Coeff& coeff, unsigned coeff_start, const Data& data,
                                  unsigned data_start, Controls c, const auto&... sum) {
  using T = typename Coeff::value_type;
  constexpr unsigned taps = native_vector_length_v<T>, lanes = S.outputs();
  if constexpr (Points % S.terms != 0) {
    static_assert(Points * Channels < taps, "the coefficients must fit one register");
    const vector<T> kept = ::sel(ring_window<taps>(coeff, coeff_start * Channels), zeros<T>(),
                                 ~0ULL << Points * Channels);
    return channel_filter<Acc, S, Channels, taps / Channels>(kept, 0, data, data_start, c, sum...);
  } else if constexpr (Channels < S.channels) {
    // Each group is doubled to fill the mode. As in AMD's API, the product is never negated.
    // AMD's cannot rotate 2048 bits, so with 1024 bits of data the start must be a constant 0.
    const auto doubled = [](const auto& v) { return zipped(v, v, Channels); };
    const auto wide = channel_filter<accum<acc32, 2 * Acc::size()>, S, S.channels, Points>(
        doubled(coeff), coeff_start, doubled(data), data_start, {c.a_signed, c.b_signed});
    const Acc product = vector_cast<acc32>(filter_even(vector_cast<int32>(wide), Channels));
    if constexpr (sizeof...(sum) == 0)
      return harmed_if(c.subtract, quirk::not_negated, product);
    else
      return accum_sum<false>(sum..., c.zero_sum, product);
  } else {
    return from_pieces<Acc, lanes>([&](unsigned i) {
      const auto step = [&](unsigned point, Controls controls,
                            const auto&... so_far) __attribute__((always_inline)) {
        return multiply<S>(
            ring_window<2 * lanes>(data, (data_start + point) * Channels + i * lanes),
            ring_window<taps>(coeff, (coeff_start + point) * Channels), controls, so_far...);
      };
      auto result = step(0, c, sum.template grow_extract<lanes>(i)...);
      unroll_for<unsigned, S.terms, Points, S.terms>(
          [&](unsigned point) { result = step(point, c.continued(), result); });
      return result;
    });
  }
}

template <unsigned Outputs, unsigned Channels, unsigned Points, class Coeff, class Data, class Tag>
struct ChannelFilter {
  static constexpr Shape shape = channel_shape(type_bits_v<Data>, Channels);
  static_assert(shape.rows != 0 && type_bits_v<Coeff> == type_bits_v<Data> &&
                    !is_floating_point_v<Data> && SameLanes<Tag, channel_accum_tag_t<Coeff>>,
                "this target has no sliding multiply by channels for these types and channels");
  static_assert(type_bits_v<Data> != 16 || Outputs * Channels <= 32,
                "AMD's API filters at most 32 lanes of 16 bits by channels");

  using coeff_type = Coeff;
  using data_type = Data;
  using accum_type = accum<Tag, Outputs * Channels>;
  static constexpr unsigned points = Points;

  static TILESIM_INLINE accum_type run(const auto&... operands) {
    return channel_filter<accum_type, shape, Channels, Points>(operands...);
  }
};

}  // namespace detail

template <unsigned Outputs, unsigned Channels, unsigned Points, int CoeffStep, int DataStepX,
          int DataStepY, ElemBaseType Coeff, ElemBaseType Data,
          AccumElemBaseType Tag = detail::channel_accum_tag_t<Coeff>>
struct sliding_mul_ch_ops
    : detail::FilterForms<detail::ChannelFilter<Outputs, Channels, Points, Coeff, Data,
                                                detail::accum_tag_or_default_t<Tag, Coeff, Data>>> {
  static_assert(CoeffStep == 1 && DataStepX == 1 && DataStepY == 1,
                "a sliding multiply by channels takes only steps of 1");
};

template <unsigned Outputs, unsigned Channels, unsigned Points, int CoeffStep, int DataStepX,
          class Coeff, class Data, class Tag = detail::default_accum_tag_t<Coeff, Data>>
using sliding_mul_ch_x_ops =
    sliding_mul_ch_ops<Outputs, Channels, Points, CoeffStep, DataStepX, 1, Coeff, Data, Tag>;
template <unsigned Outputs, unsigned Channels, unsigned Points, int CoeffStep, int DataStepY,
          class Coeff, class Data, class Tag = detail::default_accum_tag_t<Coeff, Data>>
using sliding_mul_ch_y_ops =
    sliding_mul_ch_ops<Outputs, Channels, Points, CoeffStep, 1, DataStepY, Coeff, Data, Tag>;
template <unsigned Outputs, unsigned Channels, unsigned Points, int CoeffStep, int DataStep,
          class Coeff, class Data, class Tag = detail::default_accum_tag_t<Coeff, Data>>
using sliding_mul_ch_xy_ops =
    sliding_mul_ch_ops<Outputs, Channels, Points, CoeffStep, DataStep, DataStep, Coeff, Data, Tag>;

template <unsigned Outputs, unsigned Channels, unsigned Points, int CoeffStep = 1,
          int DataStepX = 1, int DataStepY = DataStepX, AccumElemBaseType Tag = accauto,
          VectorOrOp Coeff, VectorOrOp Data>
TILESIM_INLINE auto sliding_mul_ch(const Coeff& coeff, unsigned coeff_start, const Data& data,
                                   unsigned data_start) {
  using Ops = sliding_mul_ch_ops<Outputs, Channels, Points, CoeffStep, DataStepX, DataStepY,
                                 typename Coeff::value_type, typename Data::value_type, Tag>;
  return Ops::mul(coeff, coeff_start, data, data_start);
}

template <unsigned Outputs, unsigned Channels, unsigned Points, int CoeffStep = 1,
          int DataStepX = 1, int DataStepY = DataStepX, Accum Acc, VectorOrOp Coeff,
          VectorOrOp Data>
TILESIM_INLINE auto sliding_mac_ch(const Acc& acc, const Coeff& coeff, unsigned coeff_start,
                                   const Data& data, unsigned data_start) {
  using Ops = sliding_mul_ch_ops<Outputs, Channels, Points, CoeffStep, DataStepX, DataStepY,
                                 typename Coeff::value_type, typename Data::value_type,
                                 typename Acc::value_type>;
  return Ops::mac(acc, coeff, coeff_start, data, data_start);
}

}  // namespace aie
