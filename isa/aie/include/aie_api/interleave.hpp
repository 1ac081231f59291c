// Interleaves chosen ahead of time, and the fixed patterns that AMD's API does lane by lane.
#pragma once

#include "transpose.hpp"

namespace aie {

template <ElemBaseType T, unsigned Elems>
struct interleave_zip_mode : detail::Chunks<vector<T, Elems>, true> {
  using detail::Chunks<vector<T, Elems>, true>::Chunks;
};

template <ElemBaseType T, unsigned Elems>
struct interleave_unzip_mode : detail::Chunks<vector<T, Elems>, false> {
  using detail::Chunks<vector<T, Elems>, false>::Chunks;
};

template <ElemBaseType T, unsigned Elems>
struct filter_mode {
  using Chunks = detail::Chunks<vector<T, Elems>, false>;
  TILESIM_INLINE static constexpr filter_mode even(unsigned elems) {
    return {Chunks::of(elems), 0};
  }
  TILESIM_INLINE static constexpr filter_mode odd(unsigned elems) { return {Chunks::of(elems), 1}; }
  Chunks chunks;
  unsigned first;
};

template <class T, unsigned Elems>
TILESIM_INLINE auto interleave_zip(const vector<T, Elems>& a, const vector<T, Elems>& b,
                                   const interleave_zip_mode<T, Elems>& mode) {
  mode.checked(mode.elems);
  return detail::zipped_pair(a, b, mode);
}

template <class T, unsigned Elems>
TILESIM_INLINE auto interleave_unzip(const vector<T, Elems>& a, const vector<T, Elems>& b,
                                     const interleave_unzip_mode<T, Elems>& mode) {
  mode.checked(mode.elems);
  return detail::unzipped_pair(a, b, mode);
}

template <class T, unsigned Elems>
TILESIM_INLINE auto filter(const vector<T, Elems>& v, filter_mode<T, Elems> mode) {
  return detail::alternate_chunks(v, mode.chunks, mode.first);
}

namespace detail {

template <class V>
concept SixteenLanes = Vector<V> && V::size() == 16;

/// Lane i of the pair is lane `source(i)` of `a` followed by `b`.
template <class V>
TILESIM_INLINE std::pair<V, V> permuted(V a, V b, auto source) {
  unsigned sources[32];
  unroll_times<32>([&](unsigned i) { sources[i] = source(i); });
  const auto gathered = [&](const unsigned* from) __attribute__((always_inline)) {
    V lanes;
    for (unsigned i = 0; i < 16; ++i) {
      if (from[i] < 16) {
        lanes.set(a.get(from[i]), i);
      } else {
        lanes.set(b.get(from[i] - 16), i);
      }
    }
    return lanes;
  };
  return {gathered(sources), gathered(sources + 16)};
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
