#pragma once

#include "vector.hpp"

namespace aie {

struct assume_zero_padding_t {};

/// A bit per lane. Bits past the last lane are zero, unless assume_zero_padding_t let some in.
template <unsigned Elems>
class mask {
  static_assert(detail::is_power_of_two(Elems), "a mask has a power of two of lanes");

  // One word is what one compare instruction gives.
  using Word = std::conditional_t<Elems <= 32, uint32_t, uint64_t>;
  static constexpr unsigned word_bits = Elems < 64 ? Elems : 64;
  static constexpr unsigned word_count = Elems / word_bits;
  static constexpr Word all = Word(~uint64_t{0} >> (64 - word_bits));

  template <unsigned>
  friend class mask;

 public:
  static constexpr unsigned size() { return Elems; }

  TILESIM_INLINE constexpr mask() : mask(false) {}
  TILESIM_INLINE constexpr explicit mask(bool all_set) {
    unroll_times<word_count>([&](auto i) { words_[i] = all_set ? all : 0; });
  }
  template <class... Words>
  TILESIM_INLINE constexpr explicit mask(const Words&... words) : mask(from_uint32(words...)) {}

  template <class... Words>
    requires(sizeof...(Words) == (Elems + 31) / 32)
  TILESIM_INLINE static constexpr mask from_uint32(const Words&... words) {
    mask result;
    unsigned lane = 0;
    ((result.words_[lane / 64] |= (Word(uint32_t(words)) << lane % 64) & all, lane += 32), ...);
    return result;
  }

  template <AnyOf<uint64_t, mask64>... Words>
    requires(sizeof...(Words) == word_count)
  TILESIM_INLINE static constexpr mask from_uint64(const Words&... words) {
    mask result;
    unsigned i = 0;
    ((result.words_[i++] = Word(uint64_t(words)) & all), ...);
    return result;
  }

  TILESIM_INLINE static constexpr mask from_uint32(assume_zero_padding_t, unsigned word) {
    return from_uint64(assume_zero_padding_t{}, word);
  }
  TILESIM_INLINE static constexpr mask from_uint64(assume_zero_padding_t, uint64_t word) {
    mask result;
    result.words_[0] = Word(word);
    return result;
  }

  template <unsigned Part, unsigned Count>
    requires(Part* Count == Elems)
  TILESIM_INLINE static constexpr mask from_masks(const mask<Part> (&parts)[Count]) {
    mask result;
    unroll_times<Count>([&](auto i) { result.insert(i, parts[i]); });
    return result;
  }
  TILESIM_INLINE static constexpr mask from_masks(const Mask auto&... parts) {
    return from_masks({parts...});
  }

  /// Takes the bits of the vectors, one after another.
  template <Vector First, SameAs<First>... Rest>
  TILESIM_INLINE static mask from_vector(const First& first, const Rest&... rest) {
    const auto words = concat(first, rest...).template cast_to<uint32>();
    mask result;
    unroll_times<(Elems + 31) / 32>(
        [&](unsigned i) { result.words_[i / 2] |= (Word{words.get(i)} << i % 2 * 32) & all; });
    return result;
  }
  template <unsigned Words>
  TILESIM_INLINE vector<uint32, Words> to_vector() const {
    vector<uint32, Words> words;
    unroll_times<(Elems + 31) / 32>([&](unsigned i) { words.set(to_uint32(i), i); });
    return words;
  }

  TILESIM_INLINE constexpr bool test(unsigned i) const { return (word_at(i) & bit(i)) != 0; }
  TILESIM_INLINE constexpr void set(unsigned i) { words_[i / 64 % word_count] |= bit(i); }
  TILESIM_INLINE constexpr void clear(unsigned i) { words_[i / 64 % word_count] &= ~bit(i); }

  TILESIM_INLINE constexpr unsigned to_uint32() const
    requires(Elems <= 32)
  {
    return to_uint32(0);
  }
  TILESIM_INLINE constexpr uint64_t to_uint64() const
    requires(Elems == 64)
  {
    return to_uint64(0);
  }
  TILESIM_INLINE constexpr unsigned to_uint32(unsigned i) const {
    return unsigned(uint64_t{word_at(32 * i)} >> (32 * i % 64));
  }
  TILESIM_INLINE constexpr uint64_t to_uint64(unsigned i) const { return word_at(64 * i); }

  TILESIM_INLINE constexpr mask& operator&=(const mask& other) {
    unroll_times<word_count>([&](auto i) { words_[i] &= other.words_[i]; });
    return *this;
  }
  TILESIM_INLINE constexpr mask& operator|=(const mask& other) {
    unroll_times<word_count>([&](auto i) { words_[i] |= other.words_[i]; });
    return *this;
  }
  TILESIM_INLINE constexpr mask operator&(const mask& other) const { return mask(*this) &= other; }
  TILESIM_INLINE constexpr mask operator|(const mask& other) const { return mask(*this) |= other; }
  TILESIM_INLINE constexpr mask operator~() const {
    mask result;
    unroll_times<word_count>([&](auto i) { result.words_[i] = words_[i] ^ all; });
    return result;
  }

  TILESIM_INLINE constexpr mask operator<<(unsigned lanes) const {
    if constexpr (Elems <= 32) {
      return from_uint32(lanes < Elems ? words_[0] << lanes : 0);
    } else {
      return lanes < Elems ? starting_at(-int(lanes)) : mask();
    }
  }
  TILESIM_INLINE constexpr mask operator>>(unsigned lanes) const {
    return lanes < Elems ? starting_at(int(lanes)) : mask();
  }
  TILESIM_INLINE constexpr mask& operator<<=(unsigned lanes) { return *this = *this << lanes; }
  TILESIM_INLINE constexpr mask& operator>>=(unsigned lanes) { return *this = *this >> lanes; }

  TILESIM_INLINE constexpr bool operator==(const mask& other) const {
    bool same = true;
    unroll_times<word_count>([&](auto i) { same &= words_[i] == other.words_[i]; });
    return same;
  }
  TILESIM_INLINE constexpr bool empty() const { return *this == mask(false); }
  TILESIM_INLINE constexpr bool full() const { return *this == mask(true); }

  TILESIM_INLINE constexpr unsigned count() const {
    unsigned total = 0;
    unroll_times<word_count>([&](auto i) { total += __builtin_popcountg(words_[i]); });
    return total;
  }

  /// How many of the highest lanes are clear.
  TILESIM_INLINE constexpr unsigned clz() const {
    unsigned used = 0;
    unroll_times<word_count>([&](auto i) {
      if (words_[i] != 0) used = 64 * i + 8 * sizeof(Word) - __builtin_clzg(words_[i]);
    });
    return Elems - used;
  }

  template <unsigned ElemsOut>
    requires(ElemsOut <= Elems)
  TILESIM_INLINE constexpr mask<ElemsOut> extract(unsigned index) const {
    mask<ElemsOut> part;
    unroll_times<mask<ElemsOut>::word_count>([&](auto i) {
      const unsigned lane = index * ElemsOut + 64 * i;
      part.words_[i] = (word_at(lane) >> lane % word_bits) & mask<ElemsOut>::all;
    });
    return part;
  }

  template <unsigned ElemsOut>
  TILESIM_INLINE constexpr mask<ElemsOut> get_submask(unsigned index) const {
    return extract<ElemsOut>(index);
  }

  template <unsigned ElemsIn>
    requires(ElemsIn <= Elems)
  TILESIM_INLINE constexpr mask& insert(unsigned index, const mask<ElemsIn>& part) {
    unroll_times<mask<ElemsIn>::word_count>([&](auto i) {
      const unsigned lane = index * ElemsIn + 64 * i;
      Word& word = words_[lane / 64 % word_count];
      word &= ~(Word{mask<ElemsIn>::all} << lane % word_bits);
      word |= Word{part.words_[i]} << lane % word_bits;
    });
    return *this;
  }

  template <unsigned ElemsOut>
  TILESIM_INLINE constexpr mask<ElemsOut> grow() const {
    return mask<ElemsOut>().insert(0, *this);
  }

 private:
  TILESIM_INLINE static constexpr Word bit(unsigned lane) { return Word{1} << lane % word_bits; }
  TILESIM_INLINE constexpr Word word_at(unsigned lane) const {
    return words_[lane / 64 % word_count];
  }

  /// The mask whose lane 0 is this one's lane `first`, which may lie before the start.
  TILESIM_INLINE constexpr mask starting_at(int first) const {
    mask result;
    unroll_times_2d<word_count, word_count>([&](auto to, auto from) {
      const int down = first + 64 * (int(to) - int(from));
      if (down >= 0 && down < int(word_bits)) result.words_[to] |= words_[from] >> down;
      if (down < 0 && -down < int(word_bits)) result.words_[to] |= (words_[from] << -down) & all;
    });
    return result;
  }

  Word words_[word_count]{};
};

}  // namespace aie
