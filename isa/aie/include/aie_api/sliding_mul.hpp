// Filters: out[l] = the sum over points p of coeff[start + p * CoeffStep] times
// data[start + l * DataStepY + p * DataStepX]. Both vectors are read as rings.
#pragma once

#include "compare.hpp"
#include "mul.hpp"

namespace aie {
namespace detail {

/// `Elems` lanes of a ring, from `start` on.
template <unsigned Elems, class T, unsigned Size>
TILESIM_INLINE vector<T, Elems> ring_window(const vector<T, Size>& ring, unsigned start) {
  constexpr unsigned turned = std::max(Size, native_vector_length_v<T>);
  const auto rotated = shuffle_down_rotate(ring.template grow_replicate<turned>(), start % Size);
  return rotated.template grow_replicate<std::max(Elems, turned)>().template extract<Elems>(0);
}

/// The mode that a filter runs on. Without a convolution mode it takes one point at a time.
template <class Coeff, class Data, class Tag, unsigned Lanes>
constexpr Shape filter_shape(int data_step) {
  constexpr unsigned width = tilesim::is_aie2 ? 1 : 2;
  constexpr bool has_words = type_bits_v<Coeff> == 32 || type_bits_v<Data> == 32;
  if (is_floating_point_v<Data> || (has_words && tilesim::is_aie2p)) {
    return Shape::elementwise(elementwise_shape<Data, Tag, Lanes>().outputs());
  }
  if (data_step == 16) return Shape::elementwise(16, 2);
  return type_bits_v<Data> == 8 ? Shape::convolution(32 * width, 8)
                                : Shape::convolution(16 * width, 4);
}

/// One pass of a filter: as many points as the mode takes, for as many lanes as it has.
template <Shape S, class Acc, class Coeff, class Data>
TILESIM_INLINE auto filter_step(const Coeff& coeff, unsigned point, const Data& data,
                                unsigned first, Controls c, const auto&... sum) {
  using T = typename Coeff::value_type;
  const auto tap = [&](unsigned offset) { return coeff.get((point + offset) % Coeff::size()); };
  if constexpr (S.terms == 1) {
    using Piece = accum<typename Acc::value_type, S.outputs()>;
    return elementwise_product<Piece>(tap(0), ring_window<S.outputs()>(data, first), c.swapped(),
                                      sum...);
  } else if constexpr (S.rows == 1) {
    return multiply<S>(ring_window<32>(data, first),
                       aie::concat(broadcast<T, 16>(tap(0)), broadcast<T, 16>(tap(1))), c, sum...);
  } else {
    return multiply<S>(ring_window<2 * S.outputs()>(data, first),
                       ring_window<native_vector_length_v<T>>(coeff, point), c, sum...);
  }
}

template <class Acc, Shape S, unsigned Points, unsigned DataStep, class Coeff, class Data>
TILESIM_INLINE Acc filter(const Coeff& coeff, unsigned coeff_start, const Data& data,
                          unsigned data_start, Controls c, const auto&... sum) {
  using T = typename Coeff::value_type;
  constexpr unsigned lanes = S.outputs();
  if constexpr (Points % S.terms != 0) {
    static_assert(Acc::accum_bits() == 32,
                  "with 64-bit lanes, the points must fill whole multiplies");
    constexpr unsigned taps = native_vector_length_v<T>;
    const vector<T> kept =
        ::sel(ring_window<taps>(coeff, coeff_start), zeros<T>(), ~0ULL << Points);
    return filter<Acc, S, Points - Points % S.terms + S.terms, DataStep>(kept, 0, data, data_start,
                                                                         c, sum...);
  } else if constexpr (!Acc::is_floating_point() && Acc::accum_bits() == 32 &&
                       Data::type_bits() == 16) {
    // The only 16-bit convolution has 64-bit lanes. Their low halves are the result.
    const auto widened = [](const Acc& acc) {
      return vector_cast<acc64>(
          aie::concat(interleave_zip(vector_cast<int32>(acc), zeros<int32, Acc::size()>(), 1)));
    };
    const auto wide = filter<accum<acc64, Acc::size()>, S, Points, DataStep>(
        coeff, coeff_start, data, data_start, c, widened(sum)...);
    return vector_cast<acc32>(filter_even(vector_cast<int32>(wide)));
  } else {
    return from_pieces<Acc, lanes>([&](unsigned i) {
      const unsigned first = data_start + i * lanes;
      auto result = filter_step<S, Acc>(coeff, coeff_start, data, first, c,
                                        sum.template grow_extract<lanes>(i)...);
      unroll_for<unsigned, S.terms, Points, S.terms>([&](unsigned p) {
        result = filter_step<S, Acc>(coeff, coeff_start + p, data, first + p * DataStep,
                                     c.continued(), result);
      });
      return result;
    });
  }
}

/// Every other element of a ring, from `start` on.
template <class T, unsigned Size>
TILESIM_INLINE vector<T> alternate_elements(const vector<T, Size>& ring, unsigned start) {
  constexpr unsigned lanes = native_vector_length_v<T>;
  return filter_even(ring_window<std::max(Size, lanes)>(ring, start))
      .template grow_replicate<lanes>();
}

}  // namespace detail

template <unsigned Lanes, unsigned Points, int CoeffStep, int DataStepX, int DataStepY,
          ElemBaseType CoeffType, ElemBaseType DataType,
          AccumElemBaseType AccumTag = detail::default_accum_tag_t<CoeffType, DataType>>
class sliding_mul_ops {
  using Tag = detail::accum_tag_or_default_t<AccumTag, CoeffType, DataType>;
  static constexpr unsigned coeff_bits = detail::type_bits_v<CoeffType>,
                            data_bits = detail::type_bits_v<DataType>;
  static constexpr bool wide = detail::accum_bits_v<Tag> == 64;
  static constexpr bool floats = detail::is_floating_point_v<DataType>;
  static constexpr detail::Shape shape =
      detail::filter_shape<CoeffType, DataType, Tag, Lanes>(DataStepX);

  static constexpr bool steps_are(int coeff, int x, int y) {
    return CoeffStep == coeff && DataStepX == x && DataStepY == y;
  }
  static constexpr bool strides_rows =
      tilesim::is_aie2 && wide && coeff_bits == 16 && data_bits == 16;

  static_assert(detail::Factors<CoeffType, DataType> &&
                    floats == detail::is_floating_point_v<Tag> &&
                    (floats ||
                     (wide ? coeff_bits >= 16 && data_bits >= 16
                           : coeff_bits == data_bits && (data_bits == 8 || data_bits == 16))),
                "there is no sliding multiply of these element types into this accumulator");
  static_assert(steps_are(1, 1, 1) || steps_are(2, 1, 1) || steps_are(1, 2, 2) ||
                    steps_are(2, 2, 2) || (strides_rows && steps_are(1, 16, 1)),
                "there is no sliding multiply with these steps");

 public:
  using coeff_type = CoeffType;
  using data_type = DataType;
  using accum_type = accum<Tag, Lanes>;

  static constexpr unsigned lanes = Lanes, points = Points;
  static constexpr unsigned columns_per_mul = shape.terms, lanes_per_mul = shape.outputs();
  static constexpr unsigned num_mul = (Points + columns_per_mul - 1) / columns_per_mul;

  template <VectorOrOp Coeff, VectorOrOp Data>
  static TILESIM_INLINE accum_type mul(const Coeff& coeff, unsigned coeff_start, const Data& data,
                                       unsigned data_start) {
    return run(coeff, coeff_start, data, data_start, detail::controls_of(data, coeff));
  }

  template <VectorOrOp Coeff, VectorOrOp Data>
  static TILESIM_INLINE accum_type negmul(const Coeff& coeff, unsigned coeff_start,
                                          const Data& data, unsigned data_start) {
    detail::Controls controls = detail::controls_of(data, coeff);
    controls.subtract = true;
    return run(coeff, coeff_start, data, data_start, controls);
  }

  template <AccumOrOp Acc, VectorOrOp Coeff, VectorOrOp Data>
  static TILESIM_INLINE accum_type mac(const Acc& acc, const Coeff& coeff, unsigned coeff_start,
                                       const Data& data, unsigned data_start) {
    static_assert(std::is_same_v<result_type_t<Acc>, accum_type>,
                  "the accumulator must be an accum_type");
    return run(coeff, coeff_start, data, data_start, detail::controls_of(data, coeff, acc),
               detail::unwrapped(acc));
  }

 private:
  template <class Coeff, class Data>
  static TILESIM_INLINE accum_type run(const Coeff& coeff, unsigned coeff_start, const Data& data,
                                       unsigned data_start, detail::Controls controls,
                                       const auto&... sum) {
    static_assert(Coeff::size() * coeff_bits <= 512 && Data::size() * data_bits <= 1024,
                  "coefficients take at most 512 bits, and data 1024");
    const auto stepped = []<int Step>(const auto& ring, unsigned start) {
      if constexpr (Step == 2)
        return detail::alternate_elements(ring, start);
      else
        return ring;
    };
    const vector<CoeffType, Coeff::size()> taps = detail::factor_of(coeff);
    const vector<DataType, Data::size()> samples = detail::factor_of(data);
    return detail::filter<accum_type, shape, Points, DataStepX / DataStepY>(
        stepped.template operator()<CoeffStep>(taps, coeff_start), CoeffStep == 2 ? 0 : coeff_start,
        stepped.template operator()<DataStepY>(samples, data_start),
        DataStepY == 2 ? 0 : data_start, controls, sum...);
  }
};

template <unsigned Lanes, unsigned Points, int CoeffStep, int DataStepX, class Coeff, class Data,
          class Tag = detail::default_accum_tag_t<Coeff, Data>>
using sliding_mul_x_ops = sliding_mul_ops<Lanes, Points, CoeffStep, DataStepX, 1, Coeff, Data, Tag>;
template <unsigned Lanes, unsigned Points, int CoeffStep, int DataStepY, class Coeff, class Data,
          class Tag = detail::default_accum_tag_t<Coeff, Data>>
using sliding_mul_y_ops = sliding_mul_ops<Lanes, Points, CoeffStep, 1, DataStepY, Coeff, Data, Tag>;
template <unsigned Lanes, unsigned Points, int CoeffStep, int DataStep, class Coeff, class Data,
          class Tag = detail::default_accum_tag_t<Coeff, Data>>
using sliding_mul_xy_ops =
    sliding_mul_ops<Lanes, Points, CoeffStep, DataStep, DataStep, Coeff, Data, Tag>;

template <unsigned Lanes, unsigned Points, int CoeffStep = 1, int DataStepX = 1,
          int DataStepY = DataStepX, AccumElemBaseType Tag = accauto, VectorOrOp Coeff,
          VectorOrOp Data>
TILESIM_INLINE auto sliding_mul(const Coeff& coeff, unsigned coeff_start, const Data& data,
                                unsigned data_start) {
  return sliding_mul_ops<Lanes, Points, CoeffStep, DataStepX, DataStepY, typename Coeff::value_type,
                         typename Data::value_type, Tag>::mul(coeff, coeff_start, data, data_start);
}

template <unsigned Lanes, unsigned Points, int CoeffStep = 1, int DataStepX = 1,
          int DataStepY = DataStepX, AccumOrOp Acc, VectorOrOp Coeff, VectorOrOp Data>
TILESIM_INLINE auto sliding_mac(const Acc& acc, const Coeff& coeff, unsigned coeff_start,
                                const Data& data, unsigned data_start) {
  return sliding_mul_ops<Lanes, Points, CoeffStep, DataStepX, DataStepY, typename Coeff::value_type,
                         typename Data::value_type,
                         typename result_type_t<Acc>::value_type>::mac(acc, coeff, coeff_start,
                                                                       data, data_start);
}

}  // namespace aie
