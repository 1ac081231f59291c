// Reductions. The order of a float sum decides its bits, and it differs between the architectures.
#pragma once

#include "add.hpp"

namespace aie {
namespace detail {

/// Adds the upper half to the lower until `Lanes` lanes are left.
template <unsigned Lanes, class V>
TILESIM_INLINE auto folded(const V& v) {
  if constexpr (V::size() <= Lanes) {
    return v;
  } else {
    constexpr unsigned half = V::size() / 2;
    return folded<Lanes>(aie::add(v.template extract<half>(0), v.template extract<half>(1)));
  }
}

/// One register of 32-bit lanes, whose first `lanes` have had the next `lanes` added to them.
template <class V>
TILESIM_INLINE auto with_upper_added(const V& v, unsigned lanes) {
  const auto words = vector_cast<int32>(v.template grow<std::max(16U, V::size())>());
  const auto upper = vector_cast<typename V::value_type>(filter_odd(words, lanes));
  return aie::add(v.template grow_extract<16>(0), upper.template grow<16>());
}

/// Goes on halving until lane 0 has the sum of the first `Live` lanes.
template <unsigned Live, class V>
TILESIM_INLINE auto halved(const V& v) {
  if constexpr (Live == 1) {
    return v;
  } else {
    return halved<Live / 2>(with_upper_added(v, Live / 2));
  }
}

template <unsigned Elems>
TILESIM_INLINE auto float_total(const accum<accfloat, Elems>& acc) {
  const auto rest = folded < Elems == 32 ? 32 : 16 > (acc);
  return halved<decltype(rest)::size()>(rest);
}

/// Narrow lanes are halved down to two rows of a matrix, which a product with ones then sums.
template <class V>
TILESIM_INLINE auto narrow_total(const V& v) {
  using T = typename V::value_type;
  auto rows = v.template grow<vector<T>::size()>();
  if constexpr (V::bytes() == 64) rows = aie::add(rows, shifted(rows, V(), 32));
  if constexpr (V::bytes() >= 32) rows = aie::add(rows, shifted(rows, V(), 16));
  const auto first = rows.to_native();
  const auto second = shifted(rows, V(), 8).to_native();
  const auto ones = broadcast<T>(1).to_native();
  if constexpr (V::type_bits() == 8) {
#if __AIE_ARCH__ == 20
    return accum(::mac_4x8_8x8(second, ones, ::mul_4x8_8x8(first, ones)));
  } else {
    return accum(::mac_4x4_4x4(second, ones, ::mul_4x4_4x4(first, ones)));
#else
    return accum(::mac_8x8_8x8(second, ones, ::mul_8x8_8x8(first, ones)));
  } else {
    return accum(::mac_4x4_4x8(second, ones, ::mul_4x4_4x8(first, ones)));
#endif
  }
}

/// `total` as it is, with a finding unless it is the sum of the lanes, or that sum saturated.
template <class T, class V, int... I>
TILESIM_INLINE T with_wrap_judged(T total, const V& v, tilesim::Indices<int, I...>) {
  return tilesim::judged(quirk::wrapped_total, quirk::HasWrapped{}, total, v.registers.held[I]...);
}

template <unsigned Elems>
TILESIM_INLINE auto bf16_total(const vector<bfloat16, Elems>& v) {
#if __AIE_ARCH__ == 20
  // A product with ones sums each eight lanes into a row of four, and then the rows are added.
  const v32bfloat16 ones = broadcast<bfloat16>(1.0F);
  accum<accfloat, 16> rows = ::mul_4x8_8x4(v.template grow_extract<32>(0).to_native(), ones);
  unroll_for<unsigned, 1, Elems / 32>([&](unsigned i) {
    rows = ::mac_4x8_8x4(v.template grow_extract<32>(i).to_native(), ones, rows.to_native());
  });
  if constexpr (Elems > 16) rows = with_upper_added(rows, 8);
  if constexpr (Elems > 8) rows = with_upper_added(rows, 4);
  return rows;
#else
  return float_total(accum<accfloat, Elems>(v));
#endif
}

/// Takes the registers in turn, then halves the last.
template <class Choose, class V>
TILESIM_INLINE typename V::value_type extreme(Choose choose, const V& v) {
  using T = typename V::value_type;
  if constexpr (V::type_bits() == 4) {
    return T(extreme(choose, v.unpack()));
  } else {
    constexpr unsigned lanes = native_vector_length_v<T>;
    constexpr unsigned bytes = V::registers_type::width;
    auto best = v.template grow_extract<lanes>(0);
    unroll_for<unsigned, 1, V::size() / lanes>(
        [&](unsigned i) { best = choose(best, v.template grow_extract<lanes>(i)); });
    unroll_times<__builtin_ctz(bytes / sizeof(T))>(
        [&](unsigned i) { best = choose(best, shifted(best, vector<T>(), bytes / 2 >> i)); });
    return best.get(0);
  }
}

}  // namespace detail

template <Vector V>
TILESIM_INLINE typename V::value_type reduce_add(const V& v) {
  using T = typename V::value_type;
  if constexpr (V::is_complex()) {
    static_assert(!SameAs<T, cbfloat16>, "tilesim does not model the order of a cbfloat16 sum");
    const auto [re, im] = detail::components(zeros<T, std::max(8U, V::size())>().insert(0, v));
    return {reduce_add(re), reduce_add(im)};
  } else if constexpr (std::is_same_v<T, bfloat16>) {
    return detail::bf16_total(v).template to_vector<T>().get(0);
  } else if constexpr (std::is_same_v<T, float>) {
    return detail::float_total(accum<accfloat, V::size()>(v)).template to_vector<T>().get(0);
  } else if constexpr (V::type_bits() == 4) {
    return T(reduce_add(v.unpack()));
  } else {
    const auto rest = detail::folded<native_vector_length_v<T>>(v);
    if constexpr (V::type_bits() == 32) {
      return detail::halved<decltype(rest)::size()>(rest).get(0);
    } else {
      return detail::with_wrap_judged(detail::narrow_total(rest).template to_vector<T>().get(0), v,
                                      tilesim::IndicesBelow<V::registers_type::count>{});
    }
  }
}

/// AIE2 narrows every lane to bf16 before it sums them, and AIE2P narrows the sum.
template <detail::FloatScalar T, unsigned Elems>
TILESIM_INLINE T reduce_add(const accum<accfloat, Elems>& acc) {
  if constexpr (tilesim::is_aie2) {
    return reduce_add(acc.template to_vector<T>());
  } else {
    return detail::float_total(acc).template to_vector<T>().get(0);
  }
}

/// Lane i is the sum of the i-th argument.
template <Vector V, tilesim::OneOf<V>... Rest>
  requires(sizeof...(Rest) < 4)
TILESIM_INLINE V reduce_add_v(const V& first, const Rest&... rest) {
  V sums;
  unsigned lane = 0;
  sums.set(reduce_add(first), lane);
  (sums.set(reduce_add(rest), ++lane), ...);
  return sums;
}

template <Vector V>
TILESIM_INLINE typename V::value_type reduce_max(const V& v) {
  return detail::extreme(
      [](auto a, auto b) __attribute__((always_inline)) { return aie::max(a, b); }, v);
}

template <Vector V>
TILESIM_INLINE typename V::value_type reduce_min(const V& v) {
  return detail::extreme(
      [](auto a, auto b) __attribute__((always_inline)) { return aie::min(a, b); }, v);
}

// The older names.
TILESIM_INLINE auto add_reduce(const Vector auto& v) { return reduce_add(v); }
TILESIM_INLINE auto max_reduce(const Vector auto& v) { return reduce_max(v); }
TILESIM_INLINE auto min_reduce(const Vector auto& v) { return reduce_min(v); }
TILESIM_INLINE auto add_reduce_v(const Vector auto&... vectors) { return reduce_add_v(vectors...); }

}  // namespace aie
