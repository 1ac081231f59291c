// table[(key >> step_bits) + bias] for each lane. The shift rounds in the core's current mode.
#pragma once

#include "bitwise.hpp"
#include "lut.hpp"

namespace aie {

/// What becomes of an index outside the table: it is clamped, or its high bits are dropped.
enum class lut_oor_policy { saturate, truncate };

template <class Key, ParallelLUT Lut, lut_oor_policy Policy = lut_oor_policy::saturate>
class parallel_lookup {
  using Value = typename Lut::offset_type;
  static_assert(std::is_same_v<Value, typename Lut::slope_type>,
                "a lookup's table has one element type");

  /// One-byte values are stored as two.
  using Table = detail::Table<std::max<unsigned>(2, sizeof(Value))>;
  static constexpr bool signed_keys = detail::is_signed_v<Key>;
  static constexpr bool wraps = Policy == lut_oor_policy::truncate;
  using Offset = detail::Integer<32, signed_keys>;

 public:
  TILESIM_INLINE parallel_lookup(const Lut& table, unsigned step_bits = 0)
      : parallel_lookup(table, step_bits, 0, {}) {}
  TILESIM_INLINE parallel_lookup(const Lut& table, unsigned step_bits, unsigned bias)
    requires signed_keys
      : parallel_lookup(table, step_bits, bias, {}) {}

  template <Vector V, unsigned N = V::size()>
    requires((V::size() == 16 || V::size() == 32) && N <= V::size() &&
             V::size() <= native_vector_length_v<Value>)
  TILESIM_INLINE vector<Value, N> fetch(const V& keys) const {
    const auto offsets = in_range(accum<acc64, V::size()>(keys).template to_vector<Offset>(shift_));
    if constexpr (sizeof(Value) == 4) {
      return table_.template gathered<Value>(offsets, T32_16x2_lo).template extract<N>(0);
    } else {
      vector<int16> entries;
      if constexpr (V::size() == 32)
        entries = table_.gathered_pairs(offsets);
      else
        entries = table_.template gathered<int16>(offsets, T16_16x4_lo);
      if constexpr (sizeof(Value) == 1)
        return entries.cast_to<detail::Wider<Value>>().pack().template extract<N>(0);
      else
        return entries.cast_to<Value>().template extract<N>(0);
    }
  }

  template <unsigned N, Vector V>
  TILESIM_INLINE vector<Value, N> fetch(const V& keys) const {
    return fetch<V, N>(keys);
  }

 private:
  struct Checked {};

  TILESIM_INLINE parallel_lookup(const Lut& table, unsigned step_bits, unsigned bias, Checked)
      : table_(table),
        shift_(int(step_bits) - Table::index_shift),
        bias_(int(bias) << Table::index_shift),
        covers_keys_(
            detail::known((uint64_t{table.LUT_elems_} << step_bits) == 1ULL << 8 * sizeof(Key) &&
                          (bias == 0 || bias == table.LUT_elems_ / 2))) {
    if (!wraps || covers_keys_) table_.move_origin(bias_);
  }

  template <class V>
  [[nodiscard]] TILESIM_INLINE V in_range(const V& offsets) const {
    if (covers_keys_) return offsets;
    if constexpr (wraps) {
      return bit_and(Offset(table_.last_offset()), aie::add(offsets, Offset(bias_)));
    } else {
      const V capped = aie::min(offsets, Offset(table_.last_offset() - bias_));
      return signed_keys ? aie::max(capped, Offset(-bias_)) : capped;
    }
  }

  Table table_;
  int shift_;
  int bias_;
  bool covers_keys_;
};

}  // namespace aie
