// A weighted sum of vectors: coeff[start] * data0 + coeff[start + 1] * data1 + ...
#pragma once

#include "mul.hpp"

namespace aie {
namespace detail {

/// The multiplier takes no 4-bit lanes here.
template <Vector V>
TILESIM_INLINE auto at_least_bytes(const V& v) {
  if constexpr (V::type_bits() == 4)
    return v.unpack();
  else
    return v;
}

/// Adds the terms from `First` on.
template <class Acc, unsigned First, class Coeff, class Data, std::size_t Count>
TILESIM_INLINE Acc weighted_sum(const Coeff& coeff, unsigned start,
                                const std::array<Data, Count>& data, Controls c,
                                const auto&... sum) {
  using T = typename decltype(at_least_bytes(data[0]))::value_type;
  const auto weights_held = at_least_bytes(coeff);
  using Weight = typename decltype(weights_held)::value_type;
  static_assert(!std::is_same_v<T, float>, "accumulate does not take float vectors");
  static_assert(Acc::is_complex() ||
                    (Acc::accum_bits() == 32
                         ? type_bits_v<T> < 32 && type_bits_v<Weight> < 32
                         : AnyOf<T, int16, uint16, int32> && AnyOf<Weight, int16, uint16, int32>),
                "accumulate does not take these element types into this accumulator");
  static_assert(tilesim::is_aie2 || !SameLanes<typename Acc::value_type, acc64> ||
                    type_bits_v<T> + type_bits_v<Weight> > 32 || sizeof...(sum) == 0,
                "on AIE2P, AMD's API cannot mac 8- or 16-bit lanes into acc64");
  constexpr Shape shape = elementwise_shape<T, typename Acc::value_type, Acc::size()>();
  constexpr unsigned lanes = shape.outputs();
  // Where the mode sums two products, terms go in by pairs. Floats then round once for both.
  constexpr bool paired = shape.terms == 2 && First + 1 < Count && type_bits_v<T> < 32 &&
                          type_bits_v<Weight> == type_bits_v<T>;

  const auto weight = [&](unsigned term) { return weights_held.get(start + First + term); };
  const auto operand = [&](unsigned term) { return at_least_bytes(data[First + term]); };
  Acc result;
  if constexpr (paired) {
    const auto weights =
        aie::concat(broadcast<Weight, lanes>(weight(0)), broadcast<Weight, lanes>(weight(1)));
    result = from_pieces<Acc, lanes>([&](unsigned i) {
      const auto terms =
          aie::concat(piece_of<lanes>(operand(0), i), piece_of<lanes>(operand(1), i));
      return multiply<shape>(terms, weights, c, sum.template grow_extract<lanes>(i)...);
    });
  } else {
    result = elementwise_product<Acc>(operand(0), weight(0), c, sum...);
  }

  constexpr unsigned next = First + (paired ? 2 : 1);
  if constexpr (next < Count) {
    return weighted_sum<Acc, next>(coeff, start, data, c.continued(), result);
  } else {
    return result;
  }
}

}  // namespace detail

template <unsigned Lanes, AccumOrOp Acc, Vector Coeff, Vector Data, std::size_t Count>
  requires(Acc::size() == Lanes && Data::size() == Lanes && Count > 0 &&
           is_valid_mul_op_v<typename Coeff::value_type, typename Data::value_type>)
TILESIM_INLINE auto accumulate(const Acc& acc, const Coeff& coeff, unsigned coeff_start,
                               const std::array<Data, Count>& data) {
  static_assert(!detail::Wrapped<Acc, Operation::Zero> && !detail::Wrapped<Acc, Operation::Neg>,
                "accumulate takes op_add and op_sub, and no other wrapper");
  return detail::weighted_sum<result_type_t<Acc>, 0>(
      coeff, coeff_start, data, detail::controls_of(data[0], coeff, acc), detail::unwrapped(acc));
}

template <unsigned Lanes, AccumElemBaseType Tag = accauto, Vector Coeff, Vector Data,
          std::size_t Count>
  requires(Data::size() == Lanes && Count > 0 &&
           is_valid_mul_op_v<typename Coeff::value_type, typename Data::value_type>)
TILESIM_INLINE auto accumulate(const Coeff& coeff, unsigned coeff_start,
                               const std::array<Data, Count>& data) {
  return detail::weighted_sum<detail::Product<Tag, Data, Coeff>, 0>(
      coeff, coeff_start, data, detail::controls_of(data[0], coeff));
}

template <unsigned Lanes, AccumOrOp Acc, Vector Coeff, Vector... Data>
TILESIM_INLINE auto accumulate(const Acc& acc, const Coeff& coeff, unsigned coeff_start,
                               const Data&... data) {
  return aie::accumulate<Lanes>(acc, coeff, coeff_start, std::array{data...});
}

template <unsigned Lanes, AccumElemBaseType Tag = accauto, Vector Coeff, Vector... Data>
TILESIM_INLINE auto accumulate(const Coeff& coeff, unsigned coeff_start, const Data&... data) {
  return aie::accumulate<Lanes, Tag>(coeff, coeff_start, std::array{data...});
}

/// The older form. As in AMD's API, the tag is ignored.
template <unsigned Lanes, unsigned CoeffStart = 0, AccumElemBaseType = accauto, Vector Coeff,
          Vector... Data>
TILESIM_INLINE auto accumulate(const Coeff& coeff, const Data&... data) {
  return aie::accumulate<Lanes>(coeff, CoeffStart, data...);
}

}  // namespace aie
