// Interleaves chosen ahead of time, and the fixed patterns that AMD's API does lane by lane.
#pragma once

#include "transpose.hpp"

namespace aie {

template <ElemBaseType T, unsigned Elems>
struct interleave_zip_mode {
  TILESIM_INLINE constexpr explicit interleave_zip_mode(unsigned elems) : chunk_elems(elems) {}
  unsigned chunk_elems;
};

template <ElemBaseType T, unsigned Elems>
struct interleave_unzip_mode {
  TILESIM_INLINE constexpr explicit interleave_unzip_mode(unsigned elems) : chunk_elems(elems) {}
  unsigned chunk_elems;
};

template <ElemBaseType T, unsigned Elems>
struct filter_mode {
  TILESIM_INLINE static constexpr filter_mode even(unsigned elems) { return {elems, false}; }
  TILESIM_INLINE static constexpr filter_mode odd(unsigned elems) { return {elems, true}; }
  unsigned chunk_elems;
  bool is_odd;
};

template <class T, unsigned Elems>
TILESIM_INLINE auto interleave_zip(const vector<T, Elems>& a, const vector<T, Elems>& b,
                                   const interleave_zip_mode<T, Elems>& mode) {
  return interleave_zip(a, b, mode.chunk_elems);
}

template <class T, unsigned Elems>
TILESIM_INLINE auto interleave_unzip(const vector<T, Elems>& a, const vector<T, Elems>& b,
                                     const interleave_unzip_mode<T, Elems>& mode) {
  return interleave_unzip(a, b, mode.chunk_elems);
}

template <class T, unsigned Elems>
TILESIM_INLINE auto filter(const vector<T, Elems>& v, filter_mode<T, Elems> mode) {
  return detail::alternate_chunks(v, detail::chunk_order<vector<T, Elems>>(mode.chunk_elems),
                                  mode.is_odd);
}

namespace detail {

template <class V>
concept SixteenLanes = Vector<V> && V::size() == 16;

/// Lane i of the pair is lane `source(i)` of `a` followed by `b`.
template <class V>
TILESIM_INLINE std::pair<V, V> permuted(const V& a, const V& b, auto source) {
  const auto both = aie::concat(a, b);
  std::pair<V, V> result;
  unroll_times<16>([&](unsigned i) {
    result.first.set(both.get(source(i)), i);
    result.second.set(both.get(source(16 + i)), i);
  });
  return result;
}

}  // namespace detail

template <unsigned... Sources, detail::SixteenLanes V>
  requires(sizeof...(Sources) == 32)
TILESIM_INLINE std::pair<V, V> interleave_custom_static(const V& a, const V& b) {
  static constexpr unsigned sources[] = {Sources...};
  return detail::permuted(a, b, [](unsigned i) { return sources[i]; });
}

/// Each pair of chunks gives both results a chunk of `a`, then the other chunk of `b` reversed.
template <detail::SixteenLanes V>
TILESIM_INLINE std::pair<V, V> interleave_butterfly(const V& a, const V& b, unsigned chunk_elems) {
  detail::require(detail::is_power_of_two(chunk_elems) && chunk_elems <= 16);
  if (chunk_elems == 16) return {a, reverse(b)};
  return detail::permuted(a, b, [=](unsigned i) {
    const unsigned lane = i % 16, half = i / 16 * chunk_elems;
    if ((lane & chunk_elems) == 0) return lane + half;
    // AMD's patterns for long chunks take `b` in the order of `a`, and for short ones the reverse.
    if (chunk_elems == 8) return 16 + (lane ^ 15) + half;
    return 16 + (lane ^ (chunk_elems - 1)) - half;
  });
}

template <detail::SixteenLanes V>
TILESIM_INLINE std::pair<V, V> interleave_butterfly_half(const V& a, const V& b,
                                                         unsigned chunk_elems) {
  return interleave_butterfly(a, b, chunk_elems);
}

/// Zips the first halves of the chunks, and zips their second halves backwards.
template <detail::SixteenLanes V>
TILESIM_INLINE std::pair<V, V> interleave_crossover(const V& a, const V& b, unsigned chunk_elems) {
  detail::require(detail::is_power_of_two(chunk_elems) && chunk_elems <= 16);
  if (chunk_elems == 1) return {a, b};
  return detail::permuted(a, b, [=](unsigned i) {
    const unsigned first = (i % 16 & -chunk_elems) + (i & (chunk_elems - 1)) / 2 + i % 2 * 16;
    return i < 16 ? first : first ^ (chunk_elems - 1) ^ 16;
  });
}

}  // namespace aie
