// Elementwise products of complex lanes, made of real ones.
#pragma once

#include "../sign.hpp"
#include "multiplier.hpp"

namespace aie::detail {

/// Reports that no public source gives the order of the float sums that follow.
TILESIM_INLINE void assume_complex_order() { tilesim::op::assume_complex_order(); }

/// A sum within a library routine. See quiet_sum().
template <bool Subtract, Accum Acc>
TILESIM_INLINE Acc complex_sum(const Acc& a, const Acc& b) {
  if constexpr (Acc::is_floating_point()) {
    return from_parts<Acc>(quiet_sum<Subtract>(as_parts(a), as_parts(b)));
  } else {
    return accum_sum<Subtract>(a, false, b);
  }
}

/// What an accumulator counts for under these controls.
template <Accum Acc>
TILESIM_INLINE Acc controlled(Controls c, const Acc& sum) {
  if (c.zero_sum) return zeros<typename Acc::value_type, Acc::size()>();
  return c.negate_sum ? aie::neg(sum) : sum;
}

template <Accum Acc>
TILESIM_INLINE Acc times_i(const Acc& z, bool negated = false) {
  const auto [re, im] = components(z);
  using Tag = typename Acc::value_type;
  return negated ? from_components<Tag>(im, aie::neg(re)) : from_components<Tag>(aie::neg(im), re);
}

/// The real and imaginary part of a vector or an element. A real one stands for both.
template <unsigned Lanes, class T>
TILESIM_INLINE auto factor_components(const T& factor) {
  if constexpr (ComplexVector<T>) {
    return components(factor.template grow<Lanes>());
  } else if constexpr (Vector<T>) {
    return std::pair{factor.template grow<Lanes>(), factor.template grow<Lanes>()};
  } else if constexpr (ComplexType<T>) {
    return std::pair{factor.real, factor.imag};
  } else {
    return std::pair{factor, factor};
  }
}

/// Real products give the words of the complex multiplier, since nothing is rounded.
template <Accum Acc, class A, class B>
  requires(Acc::is_complex() && !Acc::is_floating_point())
TILESIM_INLINE auto elementwise_product(const A& a, const B& b, Controls c, const auto&... sum) {
  constexpr bool complex_a = ComplexType<element_t<A>>, complex_b = ComplexType<element_t<B>>;
  static_assert(complex_a || complex_b, "a complex accumulator takes complex products");
  constexpr unsigned lanes = std::max(Acc::size(), 8U);
  const auto term = [](const auto& x, const auto& y, Controls controls, bool negated,
                       const auto&... so_far) __attribute__((always_inline)) {
    controls.negate = controls.negate != negated;
    return elementwise_product<accum<acc64, lanes>>(x, y, controls, so_far...);
  };

  const auto [a_re, a_im] = factor_components<lanes>(a);
  const auto [b_re, b_im] = factor_components<lanes>(b);
  auto [re, im] = [&](const auto&... parts) __attribute__((always_inline)) {
    auto real = term(a_re, b_re, c, false, parts.first...);
    if constexpr (complex_a) {
      return std::pair{real, term(a_im, b_re, c, c.a_conjugate, parts.second...)};
    } else {
      return std::pair{real, term(a_re, b_im, c, c.b_conjugate, parts.second...)};
    }
  }(components(sum.template grow<lanes>())...);
  if constexpr (complex_a && complex_b) {
    re = term(a_im, b_im, c.continued(), c.a_conjugate == c.b_conjugate, re);
    im = term(a_re, b_im, c.continued(), c.b_conjugate, im);
  }
  return from_components<typename Acc::value_type>(re, im).template extract<Acc::size()>(0);
}

#if __AIE_ARCH__ == 20

/// x * y + z * w, or their difference: one part of 16 products of two complex factors. For floats
/// the order is that of code that Peano's headers carry and leave switched off.
template <bool Subtracts, class V>
TILESIM_INLINE accum<accfloat, 16> two_products(const V& x, const V& y, const V& z, const V& w,
                                                Controls c, const auto&... sum) {
  if constexpr (V::type_bits() == 16) {
    assume_complex_order();
    return multiply<Shape::elementwise(16, 2)>(
        aie::concat(x, z), aie::concat(y, Subtracts ? aie::neg(w) : w), c, sum...);
  } else {
    const auto both = quiet_sum<Subtracts>(accum(::mul_elem_16(x, y)), accum(::mul_elem_16(z, w)));
    if constexpr (sizeof...(sum) == 0) {
      return c.subtract != c.negate ? aie::neg(both) : both;
    } else {
      return c.subtract != c.negate ? quiet_sum<true>(controlled(c, sum...), both)
                                    : quiet_sum<false>(controlled(c, sum...), both);
    }
  }
}

template <class V>
TILESIM_INLINE accum<accfloat, 16> one_product(const V& x, const V& y, Controls c,
                                               const auto&... sum) {
  using Acc = accum<accfloat, 16>;
  if constexpr (V::type_bits() == 16) {
    return elementwise_product<Acc>(x, y, c, sum...);
  } else if constexpr (sizeof...(sum) == 0) {
    // Unlike those of real floats, these products obey the accuracy macros.
    return c.subtract != c.negate ? ::negmul_elem_16(x, y) : ::mul_elem_16(x, y);
  } else {
    const Acc start = controlled(c, sum...);
    return c.subtract != c.negate ? ::msc_elem_16(x, y, start) : ::mac_elem_16(x, y, start);
  }
}

template <Accum Acc, class A, class B>
  requires(Acc::is_complex() && Acc::is_floating_point())
TILESIM_INLINE auto elementwise_product(const A& a, const B& b, Controls c, const auto&... sum) {
  constexpr bool complex_a = ComplexType<element_t<A>>, complex_b = ComplexType<element_t<B>>;
  static_assert((complex_a || complex_b) && is_floating_point_v<element_t<A>>,
                "a caccfloat takes products of complex floats");
  return from_pieces<Acc, 16>([&](unsigned i) {
    const auto parts_of = [&](const auto& factor, bool conjugate) __attribute__((always_inline)) {
      const auto [re, im] = factor_components<16>(piece_of<16>(factor, i));
      return std::pair{re, conjugate ? aie::neg(im) : im};
    };
    return [&](const auto&... sums) __attribute__((always_inline)) {
      const auto [a_re, a_im] = parts_of(a, c.a_conjugate);
      const auto [b_re, b_im] = parts_of(b, c.b_conjugate);
      if constexpr (complex_a && complex_b) {
        return from_components<caccfloat>(
            two_products<true>(a_re, b_re, a_im, b_im, c, sums.first...),
            two_products<false>(a_im, b_re, a_re, b_im, c, sums.second...));
      } else {
        return from_components<caccfloat>(one_product(a_re, b_re, c, sums.first...),
                                          one_product(a_im, b_im, c, sums.second...));
      }
    }(components(sum.template grow_extract<16>(i))...);
  });
}

#endif

}  // namespace aie::detail
