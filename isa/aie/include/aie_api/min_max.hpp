#pragma once

#include "compare.hpp"

namespace aie {
namespace detail {

/// The signedness of a call that names none.
template <class V>
using OwnSign = std::bool_constant<V::is_signed()>;

/// Applies an intrinsic whose integer forms take their signedness as an operand.
template <class Intrinsic, class A, class B, class Sign, class V = VectorAmong<A, B>>
TILESIM_INLINE V with_sign(Intrinsic intrinsic, const A& a, const B& b, Sign sign) {
  if constexpr (V::is_floating_point()) {
    return elementwise(intrinsic, a, b);
  } else if constexpr (V::type_bits() == 4) {
    // Given a sign, AMD's API unpacks all the lanes first.
    return in_pieces<std::is_same_v<Sign, OwnSign<V>> ? 64 : V::size()>(
        [&](const auto& x, const auto& y) {
          [[clang::always_inline]] return with_sign(intrinsic, x.unpack_sign(sign),
                                                    y.unpack_sign(sign), sign)
              .pack_sign(sign);
        },
        spread<V>(a), spread<V>(b));
  } else {
    return elementwise([&](auto x, auto y) { return intrinsic(x, y, bool(sign)); }, a, b);
  }
}

/// Applies an intrinsic that gives a vector and, through a reference, a bit per lane.
template <class Intrinsic, Vector V>
TILESIM_INLINE std::tuple<V, mask<V::size()>> with_mask(Intrinsic intrinsic, const V& a,
                                                        const V& b) {
  constexpr unsigned lanes = std::min(64U, native_vector_length_v<typename V::value_type>);
  constexpr unsigned pieces = std::max(1U, V::size() / lanes);
  mask<lanes> taken[pieces];
  unsigned piece = 0;
  const auto choose = [&](auto x, auto y) {
    std::conditional_t<lanes == 64, unsigned long long, unsigned> bits = 0;
    const auto result = intrinsic(x, y, bits);
    taken[piece++] = mask<lanes>::from_uint64(assume_zero_padding_t{}, bits);
    return result;
  };
  const V chosen = in_pieces<lanes>(
      [&](const auto& x, const auto& y) {
        [[clang::always_inline]] return per_register(choose, x, y);
      },
      a, b);
  return {chosen, mask<pieces * lanes>::from_masks(taken).template extract<V::size()>(0)};
}

}  // namespace detail

template <class A, class B, class V = detail::VectorAmong<A, B>,
          std::convertible_to<bool> Sign = detail::OwnSign<V>>
  requires detail::Operands<A, B>
TILESIM_INLINE V max(const A& a, const B& b, Sign sign = {}) {
  return detail::with_sign([](auto... operands) { return ::max(operands...); }, a, b, sign);
}

template <class A, class B, class V = detail::VectorAmong<A, B>,
          std::convertible_to<bool> Sign = detail::OwnSign<V>>
  requires detail::Operands<A, B>
TILESIM_INLINE V min(const A& a, const B& b, Sign sign = {}) {
  return detail::with_sign([](auto... operands) { return ::min(operands...); }, a, b, sign);
}

// A scalar goes through the vector unit, since a scalar float compare is a library call.
template <detail::FloatScalar T>
TILESIM_INLINE T max(T a, T b) {
  return aie::max(vector<T>(a), vector<T>(b)).get(0);
}

template <detail::FloatScalar T>
TILESIM_INLINE T min(T a, T b) {
  return aie::min(vector<T>(a), vector<T>(b)).get(0);
}

/// The maximum, and the lanes where a < b.
template <Vector V>
TILESIM_INLINE auto max_cmp(const V& a, const V& b) {
  return detail::with_mask([](auto x, auto y, auto& bits) { return ::max_lt(x, y, bits); }, a, b);
}

/// The minimum, and the lanes where a >= b.
template <Vector V>
TILESIM_INLINE auto min_cmp(const V& a, const V& b) {
  return detail::with_mask([](auto x, auto y, auto& bits) { return ::min_ge(x, y, bits); }, a, b);
}

/// a - b where that is positive, and 0 elsewhere.
template <class A, class B, class V = detail::VectorAmong<A, B>,
          std::convertible_to<bool> Sign = detail::OwnSign<V>>
  requires detail::Operands<A, B>
TILESIM_INLINE V maxdiff(const A& a, const B& b, Sign sign = {}) {
  if constexpr (V::is_floating_point()) {
    using Piece = vector<typename V::value_type>;
    return detail::in_pieces<Piece::size()>(
        [](const Piece& x, const Piece& y) __attribute__((always_inline)) {
          const auto positive = aie::lt(y, x);
          return aie::select(zeros<typename V::value_type>(), sub(x, y), positive);
        },
        detail::spread<V>(a), detail::spread<V>(b));
  } else {
    return detail::with_sign([](auto... operands) { return ::maxdiff(operands...); }, a, b, sign);
  }
}

template <Vector V, detail::OperandFor<V> Low, detail::OperandFor<V> High>
  requires(Vector<Low> == Vector<High>)
TILESIM_INLINE V clamp(const V& v, const Low& low, const High& high) {
  return aie::min(aie::max(v, low), high);
}

}  // namespace aie
