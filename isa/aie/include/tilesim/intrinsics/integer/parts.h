// Taking vectors apart and putting them together. As in Peano, all of this is plain IR.
#pragma once

#include "../../quirks.h"
#include "native.h"

namespace tilesim {

template <unsigned bytes>
using Words = Vector<int32, bytes>;

template <class, int... index>
struct Indices {};
template <int count>
using IndicesBelow = __make_integer_seq<Indices, int, count>;

template <int first, class V, int... i>
TILESIM_INLINE auto words_from(V low, V high, Indices<int, i...>) {
  return __builtin_shufflevector(low, high, (first + i)...);
}

/// `part` at word `first` of a longer vector whose other words are undefined.
template <int first, class V, int... i>
TILESIM_INLINE auto words_at(V part, Indices<int, i...>) {
  constexpr int count = lanes_of<V>;
  return __builtin_shufflevector(part, part, (i >= first && i < first + count ? i - first : -1)...);
}

template <int first, class V, class Part, int... i>
TILESIM_INLINE V words_replaced(V whole, Part part, Indices<int, i...> all) {
  constexpr int end = first + lanes_of<Part>;
  return __builtin_shufflevector(whole, words_at<0>(part, all),
                                 (i >= first && i < end ? int{sizeof...(i)} + i - first : i)...);
}

/// candidate<index % count>(). With a constant index, nothing is left of the others.
template <int count, class Candidate>
TILESIM_INLINE auto choose(int index, Candidate candidate) {
  if constexpr (count == 1) {
    return candidate.template operator()<0>();
  } else {
    if (index == count - 1) return candidate.template operator()<count - 1>();
    return choose<count - 1>(index, candidate);
  }
}

template <unsigned bytes, unsigned whole_bytes>
TILESIM_INLINE Words<bytes> extract_words(Words<whole_bytes> whole, int index) {
  constexpr int count = whole_bytes / bytes;
  return choose<count>(index & (count - 1), [&]<int k>() __attribute__((always_inline)) {
    return words_from<k * bytes / 4>(whole, whole, IndicesBelow<bytes / 4>{});
  });
}

template <unsigned bytes, unsigned whole_bytes>
TILESIM_INLINE Words<whole_bytes> insert_words(Words<whole_bytes> whole, int index,
                                               Words<bytes> part) {
  constexpr int count = whole_bytes / bytes;
  return choose<count>(index & (count - 1), [&]<int k>() __attribute__((always_inline)) {
    return words_replaced<k * bytes / 4>(whole, part, IndicesBelow<whole_bytes / 4>{});
  });
}

template <unsigned bytes, unsigned whole_bytes>
TILESIM_INLINE Words<whole_bytes> place_words(int index, Words<bytes> part) {
  constexpr int count = whole_bytes / bytes;
  return choose<count>(index & (count - 1), [&]<int k>() __attribute__((always_inline)) {
    return words_at<k * bytes / 4>(part, IndicesBelow<whole_bytes / 4>{});
  });
}

template <unsigned bytes>
TILESIM_INLINE Words<2 * bytes> join_words(Words<bytes> low, Words<bytes> high) {
  return words_from<0>(low, high, IndicesBelow<bytes / 2>{});
}

template <class V>
TILESIM_INLINE Resized<V, 2 * sizeof(V)> joined(V low, V high) {
  using Half = Words<sizeof(V)>;
  return (Resized<V, 2 * sizeof(V)>)join_words<sizeof(V)>((Half)low, (Half)high);
}

/// Part number `index` of a vector. A part is an element, a short vector or a register.
template <class Part, class V>
TILESIM_INLINE Part part_of(V whole, int index) {
  if constexpr (sizeof(Part) <= 8) {
    return __builtin_bit_cast(Part, BitsOf<Part>{((Vector<BitsOf<Part>, sizeof(V)>)whole)[index]});
  } else {
    return (Part)extract_words<sizeof(Part), sizeof(V)>((Words<sizeof(V)>)whole, index);
  }
}

template <class V, class Part>
TILESIM_INLINE V with_part(V whole, int index, Part part) {
  if constexpr (sizeof(Part) <= 8) {
    auto parts = (Vector<BitsOf<Part>, sizeof(V)>)whole;
    parts[index] = __builtin_bit_cast(BitsOf<Part>, part);
    return (V)parts;
  } else {
    return (V)insert_words<sizeof(Part), sizeof(V)>((Words<sizeof(V)>)whole, index,
                                                    (Words<sizeof(Part)>)part);
  }
}

/// A vector whose other parts are undefined.
template <class V, class Part>
TILESIM_INLINE V with_only(int index, Part part) {
  return (V)place_words<sizeof(Part), sizeof(V)>(index, (Words<sizeof(Part)>)part);
}

/// Part has 128 bits or more, and is a half or a quarter of Whole.
template <class Whole, class Part>
concept Holds = AnyRegister<Whole> && AnyRegister<Part> && sizeof(Native<Part>) >= 16 &&
                (sizeof(Native<Whole>) == 2 * sizeof(Native<Part>) ||
                 sizeof(Native<Whole>) == 4 * sizeof(Native<Part>));

/// Returns what was made with one of `count` parts, with a finding if `index` names none of them.
template <class T>
TILESIM_INLINE T if_below(unsigned count, unsigned index, T result) {
  return warn_if(index >= count, quirk::outside_index, result);
}

TILESIM_INLINE int index_or_last(unsigned count, unsigned index) {
  return index < count ? index : count - 1;
}

/// The part that Peano takes for an index. Past the end, AIE2 takes the last register.
template <class Whole, class Part>
TILESIM_INLINE int part_index(unsigned index) {
  constexpr unsigned count = sizeof(Whole) / sizeof(Part);
  if constexpr (is_aie2 && sizeof(Part) >= 32) return index_or_last(count, index);
  // A mask would cost an instruction. A constant gets one, so that its code is not deleted.
  return __builtin_constant_p(index) ? index % count : index;
}

// part_of and with_part, for an index that the kernel gave.
template <class Part, class V>
TILESIM_INLINE Part extracted(V whole, int index) {
  return if_below(sizeof(V) / sizeof(Part), index,
                  part_of<Part>(whole, part_index<V, Part>(index)));
}
template <class V, class Part>
TILESIM_INLINE V inserted(V whole, int index, Part part) {
  return if_below(sizeof(V) / sizeof(Part), index,
                  with_part(whole, part_index<V, Part>(index), part));
}
template <class V, class Part>
TILESIM_INLINE V placed(int index, Part part) {
  return if_below(sizeof(V) / sizeof(Part), index, with_only<V>(part_index<V, Part>(index), part));
}

/// As with Peano, a store of it is no store. A run reads it as zeros.
template <class V>
TILESIM_INLINE V undefined() {
  V value;
  return value;  // NOLINT(clang-analyzer-core.uninitialized.UndefReturn)
}

}  // namespace tilesim

/// Peano checks a constant index only where the part has 128 bits.
#define TILESIM_INDEX_OF(Part, Whole)                                                    \
  __attribute__((diagnose_if(sizeof(tilesim::Native<Part>) == 16 &&                      \
                                 unsigned(index) >= sizeof(tilesim::Native<Whole>) / 16, \
                             "the index is outside the vector", "error")))

template <class Whole, class Part>
  requires tilesim::Holds<Whole, Part> &&
           tilesim::SameLanes<tilesim::Native<Whole>, tilesim::Native<Part>>
TILESIM_INLINE tilesim::Native<Whole> insert(Whole whole, int index, Part part)
    TILESIM_INDEX_OF(Part, Whole) {
  return tilesim::inserted(tilesim::native(whole), index, tilesim::native(part));
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_PARTS(name, ...)                                                             \
  TILESIM_INLINE name undef_##name() { return tilesim::undefined<name>(); }                  \
  template <tilesim::Holds<name> Whole>                                                      \
  TILESIM_INLINE name extract_##name(Whole whole, int index) TILESIM_INDEX_OF(name, Whole) { \
    return tilesim::extracted<name>(tilesim::native(whole), index);                          \
  }                                                                                          \
  template <class Part>                                                                      \
    requires tilesim::Holds<name, Part>                                                      \
  TILESIM_INLINE name set_##name(int index, Part part) TILESIM_INDEX_OF(Part, name) {        \
    return tilesim::placed<name>(index, tilesim::native(part));                              \
  }
TILESIM_REGISTERS(TILESIM_PARTS)
#undef TILESIM_PARTS
#undef TILESIM_INDEX_OF

#define TILESIM_CONCAT_2(name, lane, bytes)                                                \
  TILESIM_INLINE tilesim::Vector<lane, 2 * bytes> concat(name a, name b) {                 \
    using Part = tilesim::Words<bytes>;                                                    \
    return (tilesim::Vector<lane, 2 * bytes>)tilesim::join_words<bytes>((Part)a, (Part)b); \
  }
#define TILESIM_CONCAT_4(name, lane, bytes)                                                \
  TILESIM_INLINE tilesim::Vector<lane, 4 * bytes> concat(name a, name b, name c, name d) { \
    return concat(concat(a, b), concat(c, d));                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_VECTORS_128(TILESIM_CONCAT_2)
TILESIM_VECTORS_256(TILESIM_CONCAT_2)
TILESIM_VECTORS_512(TILESIM_CONCAT_2)
TILESIM_ACCUMULATORS_256(TILESIM_CONCAT_2)
TILESIM_ACCUMULATORS_512(TILESIM_CONCAT_2)
TILESIM_VECTORS_128(TILESIM_CONCAT_4)
TILESIM_VECTORS_256(TILESIM_CONCAT_4)
TILESIM_ACCUMULATORS_256(TILESIM_CONCAT_4)
#if __AIE_ARCH__ == 21
TILESIM_ACCUMULATORS_1024(TILESIM_CONCAT_2)
TILESIM_ACCUMULATORS_512(TILESIM_CONCAT_4)
TILESIM_CONCAT_2(v32float, float, 128)
TILESIM_CONCAT_4(v16float, float, 64)
#endif
#undef TILESIM_CONCAT_2
#undef TILESIM_CONCAT_4
