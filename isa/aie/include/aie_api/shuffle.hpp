// Lanes moved along a vector, dealt out of one, or dealt into one.
#pragma once

#include <utility>

#include "construct.hpp"

namespace aie {

/// Lane i comes from lane i + n, and the last n lanes from the first n of `fill`.
template <Vector V>
TILESIM_INLINE V shuffle_down_fill(const V& v, const V& fill, unsigned n) {
  using T = typename V::value_type;
  constexpr unsigned lanes = native_vector_length_v<T>;
  detail::require(n <= V::size());
  if (detail::known(n == 0)) return v;
  if (detail::known(n == V::size())) return fill;

  const unsigned bytes = n * V::type_bits() / 8;
  if constexpr (V::type_bits() == 4) {
    if (!detail::known(n % 2 == 0)) return shuffle_down_fill(v.unpack(), fill.unpack(), n).pack();
  }
  if constexpr (V::bits() == 128) {
    return detail::shifted(aie::concat(v, fill, V(), V()), V(), bytes)
        .template extract<V::size()>(0);
  } else if constexpr (V::size() < lanes) {
    return detail::shifted(aie::concat(v, fill), V(), bytes).template extract<V::size()>(0);
  } else if constexpr (V::size() == lanes) {
    return detail::shifted(v, fill, bytes);
  } else {
    constexpr unsigned registers = V::size() / lanes;
    // Whole registers move first. Constant indices keep them out of memory when n varies.
    auto both = aie::concat(v, fill);
    const unsigned skipped = std::min(bytes / 64, registers - 1);
    unroll_times_2d<registers - 1, 2 * registers - 1>([&](unsigned step, unsigned i) {
      both.insert(i, step < skipped ? both.template extract<lanes>(i + 1)
                                    : both.template extract<lanes>(i));
    });
    V result;
    unroll_times<registers>([&](unsigned i) {
      result.insert(i, detail::shifted(both.template extract<lanes>(i),
                                       both.template extract<lanes>(i + 1), bytes - 64 * skipped));
    });
    return result;
  }
}

/// The last n lanes are undefined.
template <Vector V>
TILESIM_INLINE V shuffle_down(const V& v, unsigned n) {
  if constexpr (V::bits() > 512) {
    return shuffle_down_fill(v, V(), n);
  } else {
    detail::require(n <= V::size());
    if (detail::known(n == 0)) return v;
    if constexpr (V::type_bits() == 4) {
      if (!detail::known(n % 2 == 0)) return shuffle_down(v.unpack(), n).pack();
    }
    return detail::shifted(v, v, n * V::type_bits() / 8).template extract<V::size()>(0);
  }
}

template <Vector V>
TILESIM_INLINE V shuffle_down_rotate(const V& v, unsigned n) {
  return shuffle_down_fill(v, v, n);
}

template <Vector V>
TILESIM_INLINE V shuffle_down_replicate(const V& v, unsigned n) {
  return shuffle_down_fill(v, detail::spread<V>(v.get(V::size() - 1)), n);
}

/// Lane i comes from lane i - n, and the first n lanes from the last n of `fill`.
template <Vector V>
TILESIM_INLINE V shuffle_up_fill(const V& v, const V& fill, unsigned n) {
  return shuffle_down_fill(fill, v, V::size() - n);
}

/// The first n lanes are undefined.
template <Vector V>
TILESIM_INLINE V shuffle_up(const V& v, unsigned n) {
  return shuffle_up_fill(v, V(), n);
}

template <Vector V>
TILESIM_INLINE V shuffle_up_rotate(const V& v, unsigned n) {
  return shuffle_up_fill(v, v, n);
}

template <Vector V>
TILESIM_INLINE V shuffle_up_replicate(const V& v, unsigned n) {
  return shuffle_up_fill(v, detail::spread<V>(v.get(0)), n);
}

namespace detail {

template <class V>
TILESIM_INLINE V pushed(const V& v, typename V::value_type first) {
  using Whole = vector<typename V::value_type>;
  if constexpr (V::type_bits() == 4) {
    return pushed(v.unpack(), first).pack();
  } else if constexpr (V::size() < Whole::size()) {
    return pushed(v.template grow<Whole::size()>(), first).template extract<V::size()>(0);
  } else {
    return shuffle_up_fill(v, spread<V>(first), 1);
  }
}

/// The base-2 logarithm of a chunk's bytes. Shuffle modes are numbered by it, two to a size: one
/// for each half of the result.
template <class V>
TILESIM_INLINE unsigned chunk_order(unsigned chunk_elems) {
  require(is_power_of_two(chunk_elems) && chunk_elems <= V::size() &&
          chunk_elems * V::type_bits() >= 8);
  return floor_log2(chunk_elems) + floor_log2(V::type_bits()) - 3;
}

inline constexpr unsigned register_order = 6;

/// Every other chunk, from the first or, with `odd` 1, the second.
template <class V>
TILESIM_INLINE auto alternate_chunks(const V& v, unsigned order, unsigned odd) {
  using T = typename V::value_type;
  constexpr unsigned lanes = native_vector_length_v<T>;
  const bool is_whole = V::size() > lanes && order == register_order;
  const unsigned mode = (is_whole ? T512_1x2_lo : T8_64x2_lo + 2 * order) + odd;
  if constexpr (V::size() <= lanes) {
    return shuffled(v, v, mode).template extract<V::size() / 2>(0);
  } else {
    vector<T, V::size() / 2> result;
    unroll_times<V::size() / 2 / lanes>([&](unsigned i) {
      if ((V::size() > 2 * lanes && order > register_order) || known(order == register_order)) {
        const unsigned run = 1 << (order - register_order);
        result.insert(i, v.template extract<lanes>(i + (i & -run) + odd * run));
      } else {
        result.insert(i, shuffled(v.template extract<lanes>(2 * i),
                                  v.template extract<lanes>(2 * i + 1), mode));
      }
    });
    return result;
  }
}

}  // namespace detail

template <Vector V>
TILESIM_INLINE auto filter_even(const V& v, unsigned chunk_elems = 1) {
  return detail::alternate_chunks(v, detail::chunk_order<V>(chunk_elems), 0);
}

template <Vector V>
TILESIM_INLINE auto filter_odd(const V& v, unsigned chunk_elems = 1) {
  return detail::alternate_chunks(v, detail::chunk_order<V>(chunk_elems), 1);
}

/// The even chunks of `a` then `b`, and their odd chunks.
template <Vector V>
TILESIM_INLINE std::pair<V, V> interleave_unzip(const V& a, const V& b, unsigned chunk_elems) {
  if (detail::known(chunk_elems == V::size())) return {a, b};
  if constexpr (V::bits() >= 1024) {
    if (chunk_elems == V::size()) return {a, b};
    return {aie::concat(filter_even(a, chunk_elems), filter_even(b, chunk_elems)),
            aie::concat(filter_odd(a, chunk_elems), filter_odd(b, chunk_elems))};
  } else {
    const auto both = aie::concat(a, b);
    return {filter_even(both, chunk_elems), filter_odd(both, chunk_elems)};
  }
}

/// Chunks of `a` and `b` in turn, as a first half and a second.
template <Vector V>
TILESIM_INLINE std::pair<V, V> interleave_zip(const V& a, const V& b, unsigned chunk_elems) {
  using T = typename V::value_type;
  constexpr unsigned lanes = native_vector_length_v<T>;
  const unsigned order = detail::chunk_order<V>(chunk_elems);
  const bool is_whole = V::size() >= lanes && order == detail::register_order;
  const unsigned mode = is_whole ? T512_1x2_lo : T8_2x64_lo - 2 * order;
  if (V::size() > lanes && chunk_elems == V::size()) return {a, b};
  vector<T, std::max(lanes, 2 * V::size())> both;
  unroll_times<decltype(both)::size() / lanes>([&](unsigned i) {
    if ((V::size() > 2 * lanes && order > detail::register_order) || detail::known(is_whole)) {
      const unsigned run = 1 << (order - detail::register_order);
      const unsigned from = (i / 2 & -run) + (i & (run - 1));
      both.insert(i, (i & run) != 0 ? b.template grow_extract<lanes>(from)
                                    : a.template grow_extract<lanes>(from));
    } else {
      both.insert(i, detail::shuffled(a.template grow_extract<lanes>(i / 2),
                                      b.template grow_extract<lanes>(i / 2), mode + i % 2));
    }
  });
  return {both.template extract<V::size()>(0), both.template extract<V::size()>(1)};
}

namespace detail {

/// The real parts and the imaginary parts of a complex vector or accumulator.
template <class Z>
TILESIM_INLINE auto components(const Z& z) {
  using Part = Component<typename Z::value_type>;
  constexpr unsigned halves = Z::bits() / Z::size() / 32;
  const auto pieces = vector_cast<int16>(z);
  return std::pair{vector_cast<Part>(filter_even(pieces, halves)),
                   vector_cast<Part>(filter_odd(pieces, halves))};
}

template <class T, class Parts>
TILESIM_INLINE auto from_components(const Parts& re, const Parts& im) {
  constexpr unsigned halves = Parts::bits() / Parts::size() / 16;
  return vector_cast<T>(
      aie::concat(interleave_zip(vector_cast<int16>(re), vector_cast<int16>(im), halves)));
}

}  // namespace detail
}  // namespace aie
