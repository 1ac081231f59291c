// A piecewise linear function. Entry (x >> step_bits) + bias of the table holds a slope, then an
// offset. An integer x gives slope * (x's low step_bits) + (offset << shift_offset); a bfloat16
// gives slope * x + offset.
#pragma once

#include "bitwise.hpp"
#include "iterator.hpp"
#include "lut.hpp"

namespace aie {
namespace detail {

/// AMD's class parks each bfloat16 input in memory while the table is read, to spare a register.
struct ParkedInputs {
  alignas(32) bfloat16 slots[64];
  vector_circular_iterator<bfloat16, 16, 64> in{slots}, out{slots};
};

}  // namespace detail

template <class T, ParallelLUT Lut>
class linear_approx {
  using Offset = typename Lut::offset_type;
  using Slope = typename Lut::slope_type;
  using Table = detail::Table<2 * sizeof(Offset)>;

  static constexpr bool floats = std::is_same_v<T, bfloat16>;
  static_assert(floats ? std::is_same_v<Offset, float> && std::is_same_v<Slope, T>
                       : std::is_same_v<Offset, Slope> && tilesim::OneOf<T, int8, int16> &&
                             (std::is_same_v<Offset, T> ||
                              (sizeof(T) == 2 && std::is_same_v<Offset, int32>)),
                "linear_approx takes int8 with an int8 table, int16 with int16 or int32, or "
                "bfloat16 with lut<4, float, bfloat16>");

 public:
  TILESIM_INLINE linear_approx(const Lut& table, unsigned step_bits, int bias = 0,
                               int shift_offset = 0)
      : table_(table),
        step_bits_(int(step_bits)),
        bias_(bias << Table::index_shift),
        shift_offset_(shift_offset) {
    if constexpr (floats) {
      detail::require(shift_offset == 0);
      table_.move_origin(bias_);
    }
  }

  template <unsigned Elems>
  TILESIM_INLINE auto compute(const vector<T, Elems>& x) {
    return evaluate(x.template grow<256 / detail::type_bits_v<T>>()).template extract<Elems>(0);
  }

 private:
  [[nodiscard]] TILESIM_INLINE int shift() const { return step_bits_ - Table::index_shift; }

  [[nodiscard]] TILESIM_INLINE accum<accfloat, 16> evaluate(const vector<bfloat16, 16>& x) {
    *parked_.in++ = x;
    const vector<int32, 16> unclamped = ::bfloat16_to_int(x, -shift());
    const auto at = aie::min(aie::max(unclamped, -bias_), table_.last_offset() - bias_);
    const auto offsets = vector_cast<accfloat>(table_.template gathered<float>(at, T32_16x2_hi));
    // A slope is stored as a float. This brings the low halves first, and they meet zeros.
    const auto slopes = table_.template gathered<bfloat16>(at, T16_16x4_lo);
    const auto inputs = zeros<bfloat16, 32>().insert(1, *parked_.out++);
    if constexpr (tilesim::is_aie2) {
      return detail::multiply<detail::Shape::elementwise(16, 2)>(slopes, inputs, {}, offsets);
    } else {
      return aie::mac(aie::concat(offsets, offsets), slopes, inputs).template extract<16>(1);
    }
  }

  template <class V>
  TILESIM_INLINE auto evaluate(const V& x) {
    using Wide = accum<acc64, V::size()>;
    using Rest = detail::Unsigned<T>;
    const auto rest = bit_and(Rest((1U << step_bits_) - 1), x.template cast_to<Rest>());
    // With the rest taken out first, the shift is exact in any rounding mode.
    const Wide steps(aie::sub(x, rest.template cast_to<T>()));
    const Wide biased = aie::add(steps, Wide(broadcast<int32, V::size()>(bias_), shift()));
    const auto at =
        aie::min(biased.template to_vector<uint32>(shift()), uint32(table_.last_offset()));

    using Result = accum<std::conditional_t<sizeof(T) == 1, acc32, acc64>, V::size()>;
    const auto line = [&](const auto& slopes, const auto& offsets) __attribute__((always_inline)) {
      return detail::elementwise_product<Result>(slopes, rest, detail::controls_of(slopes, rest),
                                                 Result(offsets, shift_offset_));
    };
    if constexpr (sizeof(Offset) == 1) {
      const auto entries = table_.gathered_pairs(at).template cast_to<int8>();
      return line(filter_even(entries), filter_odd(entries));
    } else if constexpr (sizeof(Offset) == 2) {
      const auto entries = table_.template gathered<int16>(at, T16_16x4_lo);
      return line(entries.template extract<16>(0), entries.template extract<16>(1));
    } else {
      return line(table_.template gathered<int32>(at, T32_16x2_lo),
                  table_.template gathered<int32>(at, T32_16x2_hi));
    }
  }

  Table table_;
  int step_bits_;
  int bias_;
  int shift_offset_;
  std::conditional_t<floats, detail::ParkedInputs, std::tuple<>> parked_;
};

}  // namespace aie
