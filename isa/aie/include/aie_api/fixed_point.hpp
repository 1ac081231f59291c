// Between floats and fixed point with `shift` fraction bits. No vector instruction does this. A
// float whose last bit is worth one unit holds an integer in its low bits, so adding such a float
// converts 16 bits at a time.
#pragma once

#include "detail/multiplier.hpp"
#include "tile.hpp"

namespace aie {
namespace detail {

template <unsigned Elems>
class Carrier {
 public:
  using Floats = accum<accfloat, Elems>;
  using Integers = accum<acc32, Elems>;

  /// 2^(23 - shift) * (1 + 2^-7): the bit below the top leaves room for negative integers.
  TILESIM_INLINE explicit Carrier(int shift)
      : base_(broadcast<int16, Elems>(0x4B01 - 128 * shift).template cast_to<bfloat16>()) {}

  [[nodiscard]] TILESIM_INLINE Floats to_float(const Integers& integers) const {
    return quiet_sum<true>(aie::add(integers, bits()).template cast_to<accfloat>(), base_);
  }
  /// Rounds to nearest even, as the float adder does in every mode.
  [[nodiscard]] TILESIM_INLINE Integers to_integer(const Floats& floats) const {
    return aie::sub(quiet_sum<false>(floats, base_).template cast_to<acc32>(), bits());
  }

 private:
  [[nodiscard]] TILESIM_INLINE Integers bits() const { return base_.template cast_to<acc32>(); }

  Floats base_;
};

template <class To, class From, unsigned Elems>
TILESIM_INLINE vector<To, Elems> floated(const vector<From, Elems>& v, int shift, bool sign) {
  constexpr unsigned lanes = std::max(Elems, 32U);
  const auto part = [&](const auto& half, int half_shift,
                        bool half_sign) __attribute__((always_inline)) {
    return Carrier<lanes>(half_shift)
        .to_float(shifted_up<acc32>(half, 0, half_sign).template grow<lanes>());
  };
  accum<accfloat, lanes> result;
  if constexpr (type_bits_v<From> == 32) {
    const auto halves = v.template cast_to<uint16>().template grow<2 * lanes>();
    result = quiet_sum<false>(part(filter_even(halves), shift, false),
                              part(filter_odd(halves), shift - 16, sign));
  } else {
    result = part(v, shift, sign);
  }
  return result.template extract<Elems>(0).template to_vector<To>();
}

/// The input of a conversion, with a finding for the lanes that saturate to the wrong range.
template <class To, unsigned Elems>
TILESIM_INLINE auto with_range_judged(const accum<accfloat, Elems>& v, int shift, bool is_wrong) {
  if (known(!is_wrong)) return v;
  return judged_lanes(quirk::signed_range, quirk::RangesDiffer<type_bits_v<To>>{}, v, shift,
                      is_wrong);
}

template <class To, class From, unsigned Elems>
TILESIM_INLINE vector<To, Elems> fixed(const vector<From, Elems>& v, int shift, bool sign) {
  constexpr unsigned lanes = std::max(Elems, 32U);
  const bool asked_sign = sign && is_signed_v<To>;
  // AMD's AIE2P code takes the result's sign from its type, whatever it was told.
  if constexpr (tilesim::is_aie2p) sign = is_signed_v<To>;
  const scoped_mode saturating(saturation_mode::saturate);
  const auto input = with_range_judged<To>(accum<accfloat, lanes>(v.template grow<lanes>()), shift,
                                           sign != asked_sign);
  const Carrier<lanes> units(shift);
  if constexpr (type_bits_v<To> < 32) {
    return units.to_integer(input).template to_vector_sign<To>(sign).template extract<Elems>(0);
  } else {
    static_assert(tilesim::is_aie2p || Elems <= 32,
                  "on AIE2, AMD's to_fixed makes at most 32 lanes of 32 bits");
    using Wide = accum<acc64, lanes>;
    const Carrier<lanes> high_units(shift - 16);
    const auto high = high_units.to_integer(input).template to_vector<Narrower<To>>();
    const auto rest =
        units.to_integer(quiet_sum<true>(input, high_units.to_float(accum<acc32, lanes>(high))));
    // Saturation keeps whichever of these two is positive.
    const Wide above(rest.template to_vector<uint16>());
    const Wide below(accum_sum<true>(rest, true, rest).template to_vector<uint16>());
    return aie::sub(aie::add(Wide(high, 16), above), below)
        .template to_vector_sign<To>(sign)
        .template extract<Elems>(0);
  }
}

template <class T>
concept IntegerElement = ElemBaseType<T> && !FloatScalar<T> && !ComplexType<T>;

}  // namespace detail

template <detail::FloatScalar To = float, VectorOrOp V>
  requires detail::IntegerElement<typename V::value_type>
TILESIM_INLINE vector<To, V::size()> to_float(const V& v, int shift = 0) {
  if constexpr (detail::Wrapped<V, Operation::Sign>) {
    return detail::floated<To>(v.parent1(), shift, v.parent2());
  } else {
    return detail::floated<To>(detail::evaluated(v), shift,
                               detail::is_signed_v<typename V::value_type>);
  }
}

/// Sums the accumulator's 16-bit digits from the top.
template <tilesim::OneOf<float> To = float, Accum Acc>
  requires(!Acc::is_floating_point())
TILESIM_INLINE vector<To, Acc::size()> to_float(const Acc& acc, int shift = 0) {
  return detail::in_pieces<16>(
      [&](const auto& piece) {
        const auto digit = [&](int place, bool sign) __attribute__((always_inline)) {
          const auto bits = [&]() __attribute__((always_inline)) {
            const scoped_mode wrapping(saturation_mode::none);
            const scoped_mode flooring(rounding_mode::floor);
            return piece.template to_vector_sign<int16>(sign, place);
          }();
          return vector_cast<accfloat>(detail::floated<float>(bits, shift - place, sign));
        };
        constexpr int top = Acc::accum_bits() - 16;
        auto sum = digit(top, true);
        unroll_for<int, top - 16, -16, -16>(
            [&](int place) { sum = detail::quiet_sum<false>(sum, digit(place, false)); });
        return sum.to_vector();
      },
      acc);
}

template <detail::FloatScalar To = float>
TILESIM_INLINE To to_float(int value, int shift = 0) {
#if __AIE_ARCH__ == 21
  if constexpr (std::is_same_v<To, float>) return ::fix2float(value, shift);
#endif
  return aie::to_float<To>(vector<int32, 16>(value), shift).get(0);
}

/// On AIE2, AMD's code saturates to the signed range even where `To` is unsigned.
template <detail::IntegerElement To = int32, detail::FloatScalar From, unsigned Elems>
TILESIM_INLINE vector<To, Elems> to_fixed(const vector<From, Elems>& v, int shift = 0) {
  return detail::fixed<To>(v, shift, true);
}

template <detail::IntegerElement To = int32, unsigned Elems>
TILESIM_INLINE vector<To, Elems> to_fixed(const accum<accfloat, Elems>& acc, int shift = 0) {
  return detail::fixed<To>(acc.to_vector(), shift, true);
}

template <tilesim::OneOf<int8, int16, int32> To = int32>
TILESIM_INLINE To to_fixed(float value, int shift = 0) {
#if __AIE_ARCH__ == 21
  // AMD's code has no case for int8, which falls to a plain cast and loses the fraction.
  if constexpr (sizeof(To) == 1) {
    return tilesim::judged(tilesim::quirk::dropped_fraction, tilesim::quirk::FractionCounts{},
                           To(To(value) << shift), value, shift);
  }
  return To(::float2fix(value, shift));
#else
  return aie::to_fixed<To>(vector<float, 16>(value), shift).get(0);
#endif
}

template <tilesim::OneOf<int4, int8, int16, int32> To = int32, detail::FloatScalar From,
          unsigned Elems>
  requires(sizeof(To) <= sizeof(From))
TILESIM_INLINE vector<To, Elems> to_fixed_sign(const vector<From, Elems>& v, bool sign,
                                               int shift = 0) {
  return detail::fixed<To>(v, shift, sign);
}

template <tilesim::OneOf<int4, int8, int16, int32> To = int32, unsigned Elems>
TILESIM_INLINE vector<To, Elems> to_fixed_sign(const accum<accfloat, Elems>& acc, bool sign,
                                               int shift = 0) {
  return detail::fixed<To>(acc.to_vector(), shift, sign);
}

/// The one conversion with an instruction. An int16 result is the low half of the int32.
template <tilesim::OneOf<int16, int32> To = int32, unsigned Elems>
TILESIM_INLINE vector<To, Elems> to_fixed_floor(const vector<bfloat16, Elems>& v, int shift = 0) {
  const auto words = detail::in_pieces<16>(
      [&](const vector<bfloat16, 16>& x) { return vector(::bfloat16_to_int(x, shift)); }, v);
  if constexpr (sizeof(To) == 2) {
    return filter_even(words.template cast_to<int16>());
  } else {
    return words;
  }
}

}  // namespace aie
