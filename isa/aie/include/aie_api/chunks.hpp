// Chunks of lanes dealt out of a vector, or dealt into one.
#pragma once

#include <utility>

#include "construct.hpp"

namespace aie {
namespace detail {

/// A size of chunk, and the first of the two shuffle modes that zip or unzip such chunks of a V.
template <class V, bool Zips>
struct Chunks {
  static constexpr unsigned lanes = native_vector_length_v<typename V::value_type>;

  TILESIM_INLINE constexpr explicit Chunks(unsigned chunk_elems)
      : elems(chunk_elems), mode(mode_for(chunk_elems)) {}

  TILESIM_INLINE static constexpr unsigned checked(unsigned elems) {
    require(is_power_of_two(elems) && elems <= V::size() && elems * V::type_bits() >= 8);
    return elems;
  }
  TILESIM_INLINE static constexpr Chunks of(unsigned elems) { return Chunks(checked(elems)); }

  static constexpr unsigned mode_for(unsigned elems) {
    if constexpr (V::type_bits() == 4) {
      return Chunks<vector<uint8, V::size() / 2>, Zips>::mode_for(elems / 2);
    } else {
      if (V::size() > lanes && elems == V::size()) return no_mode;
      if (V::size() >= lanes && elems == lanes) return T512_1x2_lo;
      // Modes are numbered by the logarithm of a chunk's bytes, two to a size.
      const unsigned order = floor_log2(elems) + floor_log2(V::type_bits() / 8);
      return Zips ? T8_2x64_lo - 2 * order : T8_64x2_lo + 2 * order;
    }
  }

  /// A chunk is the whole vector, so nothing moves.
  [[nodiscard]] TILESIM_INLINE bool is_whole() const {
    return V::size() > lanes ? mode == no_mode : known(elems == V::size());
  }
  /// A chunk is several registers, and not the whole vector.
  [[nodiscard]] TILESIM_INLINE bool is_long() const {
    return V::size() > 2 * lanes && elems > lanes;
  }
  [[nodiscard]] TILESIM_INLINE unsigned registers() const { return elems / lanes; }

  static constexpr unsigned no_mode = -1;
  unsigned elems, mode;
};

/// Every other chunk, from the first or, with `odd` 1, the second.
template <class V, class Whole>
TILESIM_INLINE auto alternate_chunks(const V& v, const Chunks<Whole, false>& chunks, unsigned odd) {
  using T = typename V::value_type;
  constexpr unsigned lanes = native_vector_length_v<T>;
  if constexpr (V::size() <= lanes) {
    return shuffled(v, v, chunks.mode + odd).template extract<V::size() / 2>(0);
  } else {
    vector<T, V::size() / 2> result;
    if (chunks.is_long()) {
      const unsigned run = chunks.registers();
      unsigned next = 0;
      for (unsigned pair = 0; pair < V::size() / chunks.elems / 2; ++pair) {
        for (unsigned i = 0; i < run; ++i)
          result.insert(next++, v.template extract<lanes>((2 * pair + odd) * run + i));
      }
    } else if (V::size() == 2 * lanes && known(chunks.elems == lanes)) {
      result.insert(0, v.template extract<lanes>(odd));
    } else {
      unroll_times<V::size() / 2 / lanes>([&](unsigned i) {
        result.insert(i, shuffled(v.template extract<lanes>(2 * i),
                                  v.template extract<lanes>(2 * i + 1), chunks.mode + odd));
      });
    }
    return result;
  }
}

template <class V>
TILESIM_INLINE auto filtered(const V& v, unsigned chunk_elems, unsigned odd) {
  const auto chunks = Chunks<V, false>::of(chunk_elems);
  if constexpr (V::type_bits() == 4) {
    return vector_cast<typename V::value_type>(
        filtered(vector_cast<uint8>(v), chunk_elems / 2, odd));
  } else {
    return alternate_chunks(v, chunks, odd);
  }
}

template <class V>
TILESIM_INLINE std::pair<V, V> unzipped_pair(const V& a, const V& b,
                                             const Chunks<V, false>& chunks) {
  if (chunks.is_whole()) return {a, b};
  if constexpr (V::bits() >= 1024) {
    return {aie::concat(alternate_chunks(a, chunks, 0), alternate_chunks(b, chunks, 0)),
            aie::concat(alternate_chunks(a, chunks, 1), alternate_chunks(b, chunks, 1))};
  } else {
    const auto both = aie::concat(a, b);
    return {alternate_chunks(both, chunks, 0), alternate_chunks(both, chunks, 1)};
  }
}

/// Chunks of `a` and `b` in turn.
template <class V>
TILESIM_INLINE auto zipped(const V& a, const V& b, const Chunks<V, true>& chunks) {
  using T = typename V::value_type;
  constexpr unsigned lanes = native_vector_length_v<T>;
  if constexpr (V::size() >= lanes) {
    if (chunks.is_whole()) return aie::concat(a, b);
  }
  vector<T, std::max(lanes, 2 * V::size())> both;
  unroll_times<decltype(both)::size() / lanes>([&](unsigned i) {
    if (chunks.is_long() || known(chunks.elems == lanes)) {
      const unsigned run = chunks.registers();
      const unsigned from = (i / 2 & -run) + (i & (run - 1));
      both.insert(i, (i & run) != 0 ? b.template grow_extract<lanes>(from)
                                    : a.template grow_extract<lanes>(from));
    } else {
      both.insert(i, shuffled(a.template grow_extract<lanes>(i / 2),
                              b.template grow_extract<lanes>(i / 2), chunks.mode + i % 2));
    }
  });
  return both.template extract<2 * V::size()>(0);
}

template <class V>
TILESIM_INLINE auto zipped(const V& a, const V& b, unsigned chunk_elems) {
  return zipped(a, b, Chunks<V, true>::of(chunk_elems));
}

template <class V>
TILESIM_INLINE std::pair<V, V> zipped_pair(const V& a, const V& b, const Chunks<V, true>& chunks) {
  const auto both = zipped(a, b, chunks);
  return {both.template extract<V::size()>(0), both.template extract<V::size()>(1)};
}

}  // namespace detail

template <Vector V>
TILESIM_INLINE auto filter_even(const V& v, unsigned chunk_elems = 1) {
  return detail::filtered(v, chunk_elems, 0);
}

template <Vector V>
TILESIM_INLINE auto filter_odd(const V& v, unsigned chunk_elems = 1) {
  return detail::filtered(v, chunk_elems, 1);
}

/// The even chunks of `a` then `b`, and their odd chunks.
template <Vector V>
TILESIM_INLINE std::pair<V, V> interleave_unzip(const V& a, const V& b, unsigned chunk_elems) {
  return detail::unzipped_pair(a, b, detail::Chunks<V, false>::of(chunk_elems));
}

/// Chunks of `a` and `b` in turn, as a first half and a second.
template <Vector V>
TILESIM_INLINE std::pair<V, V> interleave_zip(const V& a, const V& b, unsigned chunk_elems) {
  return detail::zipped_pair(a, b, detail::Chunks<V, true>::of(chunk_elems));
}

namespace detail {

/// The real parts and the imaginary parts of a complex vector or accumulator.
template <class Pairs>
TILESIM_INLINE auto components(const Pairs& z) {
  using Part = Component<typename Pairs::value_type>;
  constexpr unsigned halves = Pairs::bits() / Pairs::size() / 32;
  const auto pieces = vector_cast<int16>(z);
  return std::pair{vector_cast<Part>(filter_even(pieces, halves)),
                   vector_cast<Part>(filter_odd(pieces, halves))};
}

template <class T, class Parts>
TILESIM_INLINE auto from_components(const Parts& re, const Parts& im) {
  constexpr unsigned halves = Parts::bits() / Parts::size() / 16;
  return vector_cast<T>(zipped(vector_cast<int16>(re), vector_cast<int16>(im), halves));
}

}  // namespace detail
}  // namespace aie
