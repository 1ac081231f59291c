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
/// stops the run. Both tell the optimiser to assume that other arguments keep the rules.
TILESIM_INLINE constexpr void require(bool condition) {
  if (known(!condition)) {
    tilesim::marker::assertion(false);
  } else {
    __builtin_assume(condition);
  }
}

constexpr bool is_power_of_two(unsigned n) { return n != 0 && (n & (n - 1)) == 0; }
TILESIM_INLINE constexpr unsigned floor_log2(unsigned n) { return 31 - __builtin_clzg(n, 32); }

/// `Bytes` bytes of `Lane`s, held in registers of at most `Widest` bytes. Every kernel inlines
/// these members many times over, so each takes a short cut where there is only one register.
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

  TILESIM_INLINE static Registers of(Whole whole) {
    if constexpr (count == 1) {
      return {{whole}};
    } else {
      return from([&](unsigned i) { return tilesim::part_of<Register>(whole, i); });
    }
  }

  /// Register i is `source(i)`.
  template <class Source>
  TILESIM_INLINE static Registers from(Source source) {
    return from(source, tilesim::IndicesBelow<count>{});
  }
  template <class Source, int... I>
  TILESIM_INLINE static Registers from(Source source, tilesim::Indices<int, I...>) {
    [[clang::always_inline]] return {{source(I)...}};
  }

  TILESIM_INLINE Whole whole() const {
    if constexpr (count == 1) {
      return held[0];
    } else {
      return tilesim::joined(extract<Bytes / 2>(0).whole(), extract<Bytes / 2>(1).whole());
    }
  }

  template <unsigned PartBytes>
  TILESIM_INLINE Part<PartBytes> extract(unsigned index) const {
    static_assert(PartBytes <= Bytes, "the part is larger than the whole");
    if constexpr (PartBytes == Bytes) {
      return *this;
    } else if constexpr (PartBytes < width) {
      using Piece = typename Part<PartBytes>::Register;
      return {{tilesim::part_of<Piece>(held[index * PartBytes / width % count], index)}};
    } else if constexpr (PartBytes == width) {
      return {{held[index % count]}};
    } else {
      return Part<PartBytes>::from(
          [&](unsigned i) { return held[(index * PartBytes / width + i) % count]; });
    }
  }

  template <unsigned PartBytes>
  TILESIM_INLINE void insert(unsigned index, const Part<PartBytes>& part) {
    static_assert(PartBytes <= Bytes, "the part is larger than the whole");
    Register* first = held + index * PartBytes / width % count;
    if constexpr (PartBytes < width) {
      *first = tilesim::with_part(*first, index, part.held[0]);
    } else if constexpr (PartBytes == width) {
      *first = part.held[0];
    } else {
      unroll_times<PartBytes / width>([&](unsigned i) { first[i] = part.held[i]; });
    }
  }

  template <unsigned GrownBytes>
  TILESIM_INLINE Part<GrownBytes> grow(unsigned index) const {
    using Grown = Part<GrownBytes>;
    static_assert(GrownBytes >= Bytes, "it cannot grow shorter");
    if constexpr (GrownBytes == Bytes) {
      return *this;
    } else if constexpr (Grown::count == 1) {
      return {{tilesim::with_only<typename Grown::Register>(index, held[0])}};
    } else {
      constexpr unsigned filled = Bytes < Widest ? Widest : Bytes;
      Grown grown;
      grown.template insert<filled>(index * Bytes / filled, grow<filled>(index));
      return grown;
    }
  }

  /// The same bytes in other lanes and registers.
  template <class Other>
  TILESIM_INLINE Other cast() const {
    using Target = typename Other::Register;
    if constexpr (Other::count == 1) {
      return {{(Target)whole()}};
    } else {
      return Other::from([&](unsigned i) { return (Target)extract<Other::width>(i).whole(); });
    }
  }
};

/// Applies `function` to vectors, accumulators or masks of one length, `Lanes` lanes at a time, as
/// an instruction of that width must. Shorter operands are padded.
template <unsigned Lanes, class Function, class First, class... Rest>
TILESIM_INLINE auto in_pieces(Function function, const First& first, const Rest&... rest) {
  constexpr unsigned elems = First::size();
  if constexpr (elems == Lanes) {
    [[clang::always_inline]] return function(first, rest...);
  } else if constexpr (elems < Lanes) {
    [[clang::always_inline]] return function(first.template grow<Lanes>(),
                                             rest.template grow<Lanes>()...)
        .template extract<elems>(0);
  } else {
    const auto piece = [&](unsigned i) __attribute__((always_inline)) {
      [[clang::always_inline]] return function(first.template extract<Lanes>(i),
                                               rest.template extract<Lanes>(i)...);
    };
    decltype(piece(0).template grow<elems>()) result;
    unroll_times<elems / Lanes>([&](unsigned i) { result.insert(i, piece(i)); });
    return result;
  }
}

}  // namespace aie::detail
