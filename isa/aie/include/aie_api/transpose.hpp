// Transposing and reversing, as the shuffle modes that each shape needs.
#pragma once

#include "conversion.hpp"

namespace aie {
namespace detail {

/// It moves nothing.
inline constexpr unsigned no_mode = T512_1x2_lo;

/// Of a vector in two registers, `pair` modes shuffle both together, each giving the low register
/// and the next mode the high one. Then `each` modes shuffle every register by itself.
struct Transposition {
  unsigned lane_bits, lanes, rows;
  unsigned each[3];
  unsigned pair[2] = {no_mode, no_mode};
};

constexpr Transposition within(unsigned lane_bits, unsigned lanes, unsigned rows, unsigned first,
                               unsigned second = no_mode, unsigned third = no_mode) {
  return {lane_bits, lanes, rows, {first, second, third}};
}

constexpr Transposition across(unsigned lane_bits, unsigned rows, unsigned pair,
                               unsigned each = no_mode) {
  return {lane_bits, 1024 / lane_bits, rows, {each, no_mode, no_mode}, {pair, no_mode}};
}

inline constexpr Transposition transpositions[] = {
    within(8, 16, 2, T8_8x8, T16_8x4),
    within(8, 16, 4, T32_4x4, T8_4x16),
    within(8, 16, 8, T16_4x8, T8_8x8),
    within(8, 32, 2, T8_8x4, T8_8x4),
    within(8, 32, 4, T8_4x8),
    within(8, 32, 8, T8_8x4),
    within(8, 32, 16, T8_4x8, T8_4x8),
    within(8, 64, 2, T8_16x4, T8_8x8),
    within(8, 64, 4, T8_4x16),
    within(8, 64, 8, T8_8x8),
    within(8, 64, 16, T8_16x4),
    within(8, 64, 32, T8_8x8, T8_4x16),
    across(8, 2, T8_2x64_lo),
    across(8, 4, T128_4x2_lo, T8_4x16),
    across(8, 8, T64_8x2_lo, T8_8x8),
    across(8, 16, T32_16x2_lo, T8_16x4),
    {8, 128, 32, {no_mode, no_mode, no_mode}, {T8_64x2_lo, T8_64x2_lo}},
    across(8, 64, T8_64x2_lo),
    within(16, 8, 2, T16_2x4),
    within(16, 8, 4, T16_4x2),
    within(16, 16, 2, T16_2x8),
    within(16, 16, 4, T16_4x4),
    within(16, 16, 8, T16_8x2),
    within(16, 32, 2, T16_2x16),
    within(16, 32, 4, T16_4x8),
    within(16, 32, 8, T16_8x4),
    within(16, 32, 16, T16_16x2),
    across(16, 2, T16_2x32_lo),
    across(16, 4, T16_4x16_lo),
    across(16, 16, T16_16x4_lo),
    across(16, 32, T16_32x2_lo),
    within(32, 4, 2, T16_8x4, T16_8x2, T16_8x4),
    within(32, 8, 2, T16_4x2, T16_4x4),
    within(32, 8, 4, T16_4x4, T16_2x4),
    within(32, 16, 4, T32_4x4),
    across(32, 2, T32_2x16_lo),
    across(32, 4, T32_4x8_lo),
    across(32, 8, T32_8x4_lo),
    across(32, 16, T32_16x2_lo),
#if __AIE_ARCH__ == 20
    across(16, 8, T32_8x4_lo, T16_8x2),
    within(32, 16, 2, T16_8x2, T16_4x8),
    within(32, 16, 8, T16_8x4, T16_2x8),
#else
    across(16, 8, T16_8x8_lo),
    within(32, 16, 2, T32_2x8),
    within(32, 16, 8, T32_8x2),
#endif
};

/// By the base-2 logarithm of the rows. One row or one column takes no step.
template <unsigned LaneBits, unsigned Lanes>
inline constexpr auto transpositions_of = [] {
  std::array<Transposition, floor_log2(Lanes) + 1> found{};
  found.fill(within(LaneBits, Lanes, 1, no_mode));
  for (const Transposition& steps : transpositions)
    if (steps.lane_bits == LaneBits && steps.lanes == Lanes) found[floor_log2(steps.rows)] = steps;
  return found;
}();

/// Where the rows are not constant, the modes are loaded, and each step that any shape has is
/// taken.
template <class V>
TILESIM_INLINE V transposed(const V& v, unsigned rows) {
  constexpr unsigned lanes = native_vector_length_v<typename V::value_type>;
  constexpr const auto& table = transpositions_of<V::type_bits(), V::size()>;
  const Transposition& steps = table[floor_log2(rows & -rows)];
  auto moved = v.template grow<std::max(lanes, V::size())>();
  unroll_times<2>([&](auto i) {
    if constexpr (std::any_of(table.begin(), table.end(),
                              [](auto& any) { return any.pair[decltype(i){}] != no_mode; })) {
      if (known(steps.pair[i] == no_mode)) return;
      const auto low = moved.template extract<lanes>(0);
      const auto high = moved.template extract<lanes>(1);
      moved =
          aie::concat(shuffled(low, high, steps.pair[i]), shuffled(low, high, steps.pair[i] + 1));
    }
  });
  unroll_times<3>([&](auto i) {
    if constexpr (std::any_of(table.begin(), table.end(),
                              [](auto& any) { return any.each[decltype(i){}] != no_mode; })) {
      if (known(steps.each[i] == no_mode)) return;
      moved = in_pieces<lanes>(
          [&](const auto& piece) { return shuffled(piece, piece, steps.each[i]); }, moved);
    }
  });
  return moved.template extract<V::size()>(0);
}

#if __AIE_ARCH__ == 20

/// AIE2 has no reversing shuffle. It reverses 16-bit lanes by eights with a matrix multiply, and
/// makes the other sizes from that or from transposes.
template <class V>
TILESIM_INLINE V reversed(const V& v) {
  using T = typename V::value_type;
  if constexpr (V::type_bits() == 32) {
    v16uint32 words = v.template cast_to<uint32>().template grow<16>();
    unroll_times<2>([&] {
      const v16uint32 turned = ::shiftx(words, words, 3, 32);
      words = ::shuffle(::shift_bytes(words, turned, 48), turned, T32_4x8_lo);
    });
    return vector(words).cast_to<T>().template extract<V::size()>(16 / V::size() - 1);
  } else if constexpr (V::type_bits() == 16) {
    constexpr tilesim::Vector<uint64_t, 64> antidiagonal{
        1ULL << 56, 1ULL << 48, 1ULL << 40, 1ULL << 32, 1ULL << 24, 1ULL << 16, 1ULL << 8, 1ULL};
    auto rows = v32uint16(register_of(v));
    if constexpr (V::size() == 16) rows = ::shiftx(rows, rows, 3, 48);
    const accum<acc64, 16> product = ::mul_2x8_8x8(rows, v64uint8(antidiagonal));
    return product.to_vector<uint16>().cast_to<T>().template extract<V::size()>(0);
  } else {
    const auto pairs = reversed(v.template cast_to<uint16>()).template cast_to<T>();
    const auto even = shuffled(pairs, pairs, T8_64x2_lo);
    const auto odd = shuffled(pairs, pairs, T8_64x2_hi);
    return shuffled(odd, even, T8_2x64_lo).template extract<V::size()>(0);
  }
}

#else

template <class V>
TILESIM_INLINE V reversed(const V& v) {
  auto flipped = shuffled(v, v, T32_1x16_flip);
  if constexpr (V::type_bits() < 32) {
    flipped = shuffled(flipped, flipped, V::type_bits() == 16 ? T16_1x2_flip : T8_1x4_flip);
  }
  return flipped.template extract<V::size()>(512 / V::bits() - 1);
}

#endif

}  // namespace detail

/// Reads the vector as a row-major matrix.
template <Vector V>
TILESIM_INLINE V transpose(const V& v, unsigned rows, unsigned columns) {
  static_assert(V::bits() <= 1024, "transpose takes at most 1024 bits");
  if constexpr (V::type_bits() == 4 && V::size() > 128) {
    V result;
    for (unsigned i = 0; i < V::size(); ++i) result.set(v.get(i), i % columns * rows + i / columns);
    return result;
  } else if constexpr (V::type_bits() == 4) {
    return transpose(v.unpack(), rows, columns).pack();
  } else if constexpr (V::type_bits() == 64 && V::size() > 2) {
    const auto [re, im] = detail::components(v);
    return detail::from_components<typename V::value_type>(transpose(re, rows, columns),
                                                           transpose(im, rows, columns));
  } else {
    detail::require(rows * columns == V::size());
    return detail::transposed(v, rows);
  }
}

namespace detail {

/// AMD's own name for the above, which one of mlir-aie's examples teaches.
template <class T, unsigned Elems>
struct transpose {
  static TILESIM_INLINE vector<T, Elems> run(const vector<T, Elems>& v, unsigned rows,
                                             unsigned columns) {
    return aie::transpose(v, rows, columns);
  }
};

}  // namespace detail

template <Vector V>
TILESIM_INLINE V reverse(const V& v) {
  constexpr unsigned step_bits = tilesim::is_aie2 && V::type_bits() < 32 ? 256 : 512;
  if constexpr (V::type_bits() == 4) {
    return reverse(v.unpack()).pack();
  } else if constexpr (V::type_bits() == 64) {
    const auto [re, im] = detail::components(v.template grow_replicate<std::max(4U, V::size())>());
    return detail::from_components<typename V::value_type>(reverse(re), reverse(im))
        .template extract<V::size()>(0);
  } else if constexpr (V::bits() > step_bits) {
    constexpr unsigned half = V::size() / 2;
    return aie::concat(reverse(v.template extract<half>(1)), reverse(v.template extract<half>(0)));
  } else {
    return detail::reversed(v);
  }
}

}  // namespace aie
