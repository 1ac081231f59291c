// A piecewise linear function. Entry (x >> step_bits) + bias of the table holds a slope, then an
// offset. An integer x gives slope * (x's low step_bits) + (offset << shift_offset); a bfloat16
// gives slope * x + offset.
#pragma once

#include "bitwise.hpp"
#include "lut.hpp"

namespace aie {
namespace detail {

/// AMD's class parks each input in memory while the table is read, to spare a register. Its
/// pointers into itself keep the whole object there, so a loop of lookups is slow.
template <class T>
class ParkedInputs {
  using Input = vector<T, 32 / sizeof(T)>;
  static constexpr int slots = 4;

  struct Cursor {
    Input* slot;
    addr_t count = 0;

    TILESIM_INLINE Input& next() {
      Input& current = *slot;
      slot = ::add_2d_byte(slot, -32 * (slots - 1), slots - 1, count, 32);
      return current;
    }
  };

 public:
  TILESIM_INLINE void park(const Input& x) { in_.next() = x; }
  TILESIM_INLINE Input fetch() { return out_.next(); }

 private:
  Input ring_[slots];
  Cursor in_{ring_}, out_{ring_};
};

}  // namespace detail

template <class T, ParallelLUT Lut>
class linear_approx {
  using Offset = typename Lut::offset_type;
  using Slope = typename Lut::slope_type;
  using Rest = detail::Unsigned<T>;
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
      : table_(table), shift_(int(step_bits) - Table::index_shift), shift_offset_(shift_offset) {
    const int origin = bias << Table::index_shift;
    if constexpr (floats) {
      detail::require(shift_offset == 0);
      table_.move_origin(origin);
      held_ = {broadcast<int32>(-origin), broadcast<int32>(table_.last_offset() - origin),
               zeros<bfloat16>()};
    } else {
      held_ = {accum<acc64, 16>(broadcast<int32>(origin), shift_),
               broadcast<uint32>(table_.last_offset()), broadcast<Rest>((1U << step_bits) - 1)};
    }
  }

  template <unsigned Elems>
  TILESIM_INLINE auto compute(const vector<T, Elems>& x) {
    return evaluate(x.template grow<256 / detail::type_bits_v<T>>()).template extract<Elems>(0);
  }

 private:
  [[nodiscard]] TILESIM_INLINE accum<accfloat, 16> evaluate(const vector<bfloat16, 16>& x) {
    parked_.park(x);
    const vector<int32, 16> unclamped = ::bfloat16_to_int(x, -shift_);
    const auto at = aie::min(aie::max(unclamped, held_.first), held_.last);
    const auto offsets = vector_cast<accfloat>(table_.template gathered<float>(at, T32_16x2_hi));
    // A slope is stored as a float. This brings the low halves first, and they meet zeros.
    const auto slopes = table_.template gathered<bfloat16>(at, T16_16x4_lo);
    const auto inputs = held_.inputs.insert(1, parked_.fetch());
    if constexpr (tilesim::is_aie2) {
      return detail::multiply<detail::Shape::elementwise(16, 2)>(slopes, inputs, {}, offsets);
    } else {
      return aie::mac(aie::concat(offsets, offsets), slopes, inputs).template extract<16>(1);
    }
  }

  template <class V>
  TILESIM_INLINE auto evaluate(const V& x) {
    const auto rest_of = [&](const V& v) __attribute__((always_inline)) {
      return bit_and(held_.rest_mask.template extract<V::size()>(0), v.template cast_to<Rest>());
    };
    parked_.park(x);
    // With the rest taken out first, the shift is exact in any rounding mode.
    const accum<acc64, V::size()> steps(aie::sub(x, rest_of(x).template cast_to<T>()));
    const auto at = detail::in_pieces<16>(
        [&](const auto& piece) __attribute__((always_inline)) {
          return aie::min(aie::add(piece, held_.bias).template to_vector<uint32>(shift_),
                          held_.last);
        },
        steps);

    using Result = accum<std::conditional_t<sizeof(T) == 1, acc32, acc64>, V::size()>;
    const auto line = [&](const auto& slopes, const auto& offsets) __attribute__((always_inline)) {
      const auto rest = rest_of(parked_.fetch());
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

  // Vectors that are made once, and not for each input.
  struct ForFloats {
    vector<int32> first, last;
    vector<bfloat16> inputs;
  };
  struct ForIntegers {
    accum<acc64, 16> bias;
    vector<uint32> last;
    vector<Rest> rest_mask;
  };

  Table table_;
  int shift_;
  int shift_offset_;
  std::conditional_t<floats, ForFloats, ForIntegers> held_;
  detail::ParkedInputs<T> parked_;
};

}  // namespace aie
