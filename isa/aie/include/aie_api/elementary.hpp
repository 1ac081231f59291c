// Reciprocals, roots, exp2 and tanh. AIE2P has instructions for them; AIE2 refines a first guess.
#pragma once

#include <cmath>

#include "mul.hpp"

namespace aie {
namespace detail {

template <class V>
TILESIM_INLINE V lane_by_lane(auto function, const V& v) {
  constexpr unsigned lanes = std::min(V::size(), native_vector_length_v<typename V::value_type>);
  return in_pieces<lanes>(
      [&](const auto& piece) __attribute__((always_inline)) {
        vector<typename V::value_type, lanes> result;
        for (unsigned lane = 0; lane < lanes; ++lane) result.set(function(piece.get(lane)), lane);
        return result;
      },
      v);
}

#if __AIE_ARCH__ == 20

/// Arithmetic on 16 lanes of T. With floats it is the intrinsics that obey the accuracy macros.
template <class T>
struct Refinement {
  using V = vector<T, 16>;
  using Acc = accum<accfloat, 16>;

  static TILESIM_INLINE Acc constant(float value) { return Acc(broadcast<float, 16>(value)); }

#define TILESIM_STEP(name)                                                       \
  static TILESIM_INLINE Acc name(const V& a, const V& b, const auto&... sum) {   \
    if constexpr (std::is_same_v<T, float>) {                                    \
      return ::name##_elem_16(a.to_native(), b.to_native(), sum.to_native()...); \
    } else {                                                                     \
      return aie::name(sum..., a, b);                                            \
    }                                                                            \
  }
  TILESIM_STEP(mul)
  TILESIM_STEP(negmul)
  TILESIM_STEP(mac)
  TILESIM_STEP(msc)
#undef TILESIM_STEP

  /// A guess from the bits, then two Newton steps. The constants are AMD's.
  static TILESIM_INLINE V inverse(const V& x) {
    using Bits = Integer<type_bits_v<T>, true>;
    constexpr Bits magic = 0x7EB53567 >> (32 - type_bits_v<T>);
    constexpr T scale = 1.9395974F;
    const V guess = aie::sub(magic, x.template cast_to<Bits>()).template cast_to<T>();
    const V correction = quiet_sum<false>(negmul(x, guess), constant(1.436142F));
    const V negated = negmul(mul(correction, guess), broadcast<T, 16>(scale));
    return negmul(negated, mac(negated, x, constant(2)));
  }

  /// A guess from the bits, then one Newton step.
  static TILESIM_INLINE V inverse_root(const V& x) {
    constexpr float slope = 0.703952253F, offset = slope * 2.38924456F;
    constexpr T narrow_slope = slope;
    const V scaled = mul(x, broadcast<T, 16>(narrow_slope));
    const auto halved = accum<acc64, 16>(vector_cast<int32>(Acc(x))).to_vector<int32>(1);
    const V guess = vector_cast<accfloat>(aie::sub(0x5F1FFFF9, halved));
    return mul(guess, msc(scaled, mul(guess, guess), constant(offset)));
  }
};

template <bool Root, FloatScalar T, unsigned Elems>
TILESIM_INLINE vector<T, Elems> reciprocal(const vector<T, Elems>& v) {
  return in_pieces<16>(
      [](const vector<T, 16>& x) {
        if constexpr (Root)
          return Refinement<T>::inverse_root(x);
        else
          return Refinement<T>::inverse(x);
      },
      v);
}

TILESIM_INLINE float root(float x) { return std::sqrt(x); }

template <bool Root>
TILESIM_INLINE float reciprocal(float x) {
  return 1 / (Root ? root(x) : x);
}

#else

TILESIM_INLINE float root(float x) { return ::_sqrtf(x); }

template <bool Root>
TILESIM_INLINE float reciprocal(float x) {
  return Root ? ::invsqrt(x) : ::inv(x);
}

template <bool Root, unsigned Elems>
TILESIM_INLINE vector<float, Elems> reciprocal(const vector<float, Elems>& v) {
  return lane_by_lane([](float x) { return reciprocal<Root>(x); }, v);
}

/// The scalar unit takes the widened lanes by pairs, which are shifted in from the top.
template <bool Root, unsigned Elems>
TILESIM_INLINE vector<bfloat16, Elems> reciprocal(const vector<bfloat16, Elems>& v) {
  constexpr unsigned lanes = std::min(Elems, 16U);
  return in_pieces<lanes>(
      [](const accum<accfloat, lanes>& piece) {
        const v16int32 words = vector_cast<int32>(piece.template grow<16>());
        auto results = fresh_register<float>();
        for (unsigned i = 0; i < lanes / 2; ++i) {
          v2int32 pair = ::extract_v2int32(words, i);
          unroll_times<2>([&](unsigned half) {
            const float x = __builtin_bit_cast(float, int32(::extract_elem(pair, half)));
            pair = ::insert(pair, half, __builtin_bit_cast(int32, reciprocal<Root>(x)));
          });
          results = shifted(results, vector(::broadcast_v2s32(pair)), sizeof pair);
        }
        return vector_cast<accfloat>(results).to_vector<bfloat16>().extract<lanes>(16 / lanes - 1);
      },
      accum<accfloat, Elems>(v));
}

#endif

template <bool Root, class T>
TILESIM_INLINE T scalar_reciprocal(T x) {
  if constexpr (std::is_same_v<T, float>) {
    return reciprocal<Root>(x);
  } else if constexpr (std::is_same_v<T, bfloat16>) {
    return reciprocal<Root>(broadcast<T, 16>(x)).get(0);
  } else if constexpr (Root) {
    return T(1 / std::sqrt(double(x)));
  } else {
    return T(1 / x);
  }
}

template <class V>
concept FloatVector = RealVector<V> && V::is_floating_point();

}  // namespace detail

TILESIM_INLINE auto inv(RealElem auto x) {
  return detail::scalar_reciprocal<false>(detail::value_of(x));
}
TILESIM_INLINE auto inv(const detail::FloatVector auto& v) { return detail::reciprocal<false>(v); }

TILESIM_INLINE auto invsqrt(RealElem auto x) {
  return detail::scalar_reciprocal<true>(detail::value_of(x));
}
TILESIM_INLINE auto invsqrt(const detail::FloatVector auto& v) {
  return detail::reciprocal<true>(v);
}

template <detail::IntegerVector V>
TILESIM_INLINE V inv(const V& v) {
  return detail::lane_by_lane([](auto x) { return aie::inv(x); }, v);
}
template <detail::IntegerVector V>
TILESIM_INLINE V invsqrt(const V& v) {
  return detail::lane_by_lane([](auto x) { return aie::invsqrt(x); }, v);
}

template <RealElem E, class T = operand_base_type_t<E>>
TILESIM_INLINE T sqrt(E x) {
  if constexpr (detail::FloatScalar<T>) {
    return T(detail::root(T(x)));
  } else {
    return T(std::sqrt(double(T(x))));
  }
}

template <Vector V>
TILESIM_INLINE auto sqrt(const V& v) {
  static_assert(tilesim::is_aie2p || !SameAs<typename V::value_type, bfloat16>,
                "on AIE2, AMD's API has no square root of bfloat16 lanes");
  return detail::lane_by_lane([](auto x) { return aie::sqrt(x); }, v);
}

/// A multiply by the reciprocal.
template <detail::FloatVector V>
TILESIM_INLINE auto div(const V& a, const detail::OperandFor<V> auto& b) {
  return aie::mul(a, aie::inv(b));
}

TILESIM_INLINE float div(float a, float b) { return a / b; }

#if __AIE_ARCH__ == 21
#define TILESIM_NATIVE_FUNCTION(name)                                                 \
  template <tilesim::OneOf<bfloat16> T = bfloat16, unsigned Elems>                    \
  TILESIM_INLINE vector<T, Elems> name(const vector<float, Elems>& v) {               \
    return detail::in_pieces<16>(                                                     \
        [](const vector<float, 16>& x) { return vector(::name(x.to_native())); }, v); \
  }
TILESIM_NATIVE_FUNCTION(exp2)
TILESIM_NATIVE_FUNCTION(tanh)
#undef TILESIM_NATIVE_FUNCTION
#endif

}  // namespace aie
