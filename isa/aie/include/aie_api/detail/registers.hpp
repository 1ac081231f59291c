// A value of any width as a row of machine registers. Moving whole parts of it is only naming
// registers, so it is plain shuffles that the optimiser sees through.
#pragma once

#include <utility>

#include "../concepts.hpp"
#include "unroll.hpp"

namespace aie::detail {

/// True where the optimiser can prove it. AMD's API picks shorter sequences that way.
TILESIM_INLINE constexpr bool known(bool condition) {
  return __builtin_constant_p(condition) && condition;
}

/// AMD's API refuses to compile a call whose constant arguments break its rules. Here that call
/// stops the run. Other arguments go unchecked in both.
TILESIM_INLINE void require(bool condition) {
  if (known(!condition)) tilesim::marker::assertion(false);
}

constexpr bool is_power_of_two(unsigned n) { return n != 0 && (n & (n - 1)) == 0; }

/// `Count` lanes from lane `First` on. Past the end of `source` they are padding.
template <int First, int Count, class V>
TILESIM_INLINE auto window(V source) {
  if constexpr (Count > tilesim::lanes_of<V>) {
    return tilesim::words_at<-First>(source, tilesim::IndicesBelow<Count>{});
  } else {
    return tilesim::words_from<First>(source, source, tilesim::IndicesBelow<Count>{});
  }
}

/// `whole`, with `part` laid over it from lane `First` on.
template <int First, class Whole, class Part>
TILESIM_INLINE Whole overlay(Whole whole, Part part) {
  return tilesim::words_replaced<First>(whole, part,
                                        tilesim::IndicesBelow<tilesim::lanes_of<Whole>>{});
}

/// `Bytes` bytes of `Lane`s, held in registers of at most `Widest` bytes.
template <class Lane, unsigned Bytes, unsigned Widest>
struct Registers {
  static constexpr unsigned width = Bytes < Widest ? Bytes : Widest;
  static constexpr unsigned count = Bytes / width;
  static constexpr unsigned alignment =
      width < tilesim::widest_access ? width : tilesim::widest_access;

  using Register __attribute__((vector_size(width), aligned(alignment))) = Lane;
  using Whole __attribute__((vector_size(Bytes), aligned(alignment))) = Lane;
  template <unsigned PartBytes>
  using Part = Registers<Lane, PartBytes, Widest>;

  Register held[count];

  TILESIM_INLINE Registers() {
    unroll_times<count>([&](auto i) { held[i] = __builtin_nondeterministic_value(Register{}); });
  }

  TILESIM_INLINE explicit Registers(Whole whole) {
    constexpr unsigned lanes = width / sizeof(Lane);
    unroll_times<count>([&](auto i) { held[i] = window<i * lanes, lanes>(whole); });
  }

  TILESIM_INLINE Whole whole() const {
    if constexpr (count == 1) {
      return held[0];
    } else {
      return tilesim::joined(extract<Bytes / 2>(0).whole(), extract<Bytes / 2>(1).whole());
    }
  }

  // Indices choose among cases and never subscript, which keeps the value out of memory.
  template <unsigned PartBytes>
  TILESIM_INLINE Part<PartBytes> extract(unsigned index) const {
    static_assert(PartBytes <= Bytes, "the part is larger than the whole");
    require(index < Bytes / PartBytes);
    Part<PartBytes> part;
    unroll_times<Bytes / PartBytes>([&](auto i) {
      if (index % (Bytes / PartBytes) != i) return;
      constexpr unsigned start = i * PartBytes;
      if constexpr (PartBytes < width) {
        part.held[0] =
            window<start % width / sizeof(Lane), PartBytes / sizeof(Lane)>(held[start / width]);
      } else {
        unroll_times<PartBytes / width>([&](auto j) { part.held[j] = held[start / width + j]; });
      }
    });
    return part;
  }

  template <unsigned PartBytes>
  TILESIM_INLINE void insert(unsigned index, const Part<PartBytes>& part) {
    static_assert(PartBytes <= Bytes, "the part is larger than the whole");
    require(index < Bytes / PartBytes);
    unroll_times<Bytes / PartBytes>([&](auto i) {
      if (index % (Bytes / PartBytes) != i) return;
      constexpr unsigned start = i * PartBytes;
      if constexpr (PartBytes < width) {
        held[start / width] =
            overlay<start % width / sizeof(Lane)>(held[start / width], part.held[0]);
      } else {
        unroll_times<PartBytes / width>([&](auto j) { held[start / width + j] = part.held[j]; });
      }
    });
  }

  template <unsigned GrownBytes>
  TILESIM_INLINE Part<GrownBytes> grow(unsigned index) const {
    Part<GrownBytes> grown;
    if constexpr (Bytes < Part<GrownBytes>::width) {
      if (index == 0) {
        grown.held[0] = window<0, Part<GrownBytes>::width / sizeof(Lane)>(held[0]);
        return grown;
      }
    }
    grown.template insert<Bytes>(index, *this);
    return grown;
  }

  /// The same bytes in other lanes and registers.
  template <class Other>
  TILESIM_INLINE Other cast() const {
    constexpr unsigned step = width < Other::width ? width : Other::width;
    Other other;
    unroll_times<Bytes / step>([&](auto i) {
      typename Other::template Part<step> part;
      part.held[0] = __builtin_bit_cast(decltype(part.whole()), extract<step>(i).held[0]);
      other.template insert<step>(i, part);
    });
    return other;
  }
};

/// Applies `function` to vectors, accumulators or masks of one length, `Lanes` lanes at a time, as
/// an instruction of that width must. Shorter operands are padded.
template <unsigned Lanes, class Function, class First, class... Rest>
TILESIM_INLINE auto in_pieces(Function function, const First& first, const Rest&... rest) {
  constexpr unsigned elems = First::size();
  const auto piece = [&](unsigned i) __attribute__((always_inline)) {
    [[clang::always_inline]] return function(first.template grow_extract<Lanes>(i),
                                             rest.template grow_extract<Lanes>(i)...);
  };
  if constexpr (elems <= Lanes) {
    return piece(0).template extract<elems>(0);
  } else {
    decltype(piece(0).template grow<elems>()) result;
    unroll_times<elems / Lanes>([&](unsigned i) { result.insert(i, piece(i)); });
    return result;
  }
}

}  // namespace aie::detail
