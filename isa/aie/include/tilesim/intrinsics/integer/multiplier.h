// Turns a multiply intrinsic into instructions: one in a mode that the machine has, or the sequence
// that Peano issues for 32-bit operands.
#pragma once

#include "../../quirks.h"
#include "accumulators.h"
#include "parts.h"
#include "permute.h"

namespace tilesim::multiplier {

template <class V>
concept Data = Integers<V> || Nibbles<V>;

template <class V>
struct Factor {
  static constexpr unsigned bits = Nibbles<V> ? 4 : 8 * sizeof(LaneOf<V>);

  V lanes;
  int is_signed = has_signed_lanes<V>;
};

/// The index of this architecture's mode, or -1.
constexpr int find_mode(MultiplyShape shape, unsigned a_bits, unsigned b_bits) {
  for (int index = 0; const MultiplyMode& mode : multiply_modes) {
    const auto takes = [&](unsigned bits, unsigned given) {
      return given == bits || (mode.splits && given == 32);
    };
    if (mode.architecture == __AIE_ARCH__ && mode.shape == shape && takes(mode.a_bits, a_bits) &&
        takes(mode.b_bits, b_bits)) {
      return index;
    }
    ++index;
  }
  return -1;
}

/// An operand is one register or, on AIE2P, two, and twice that when it is to be split. A mode
/// reads what it needs from the front. Only on AIE2P may that be more than it was given.
template <class V>
constexpr bool is_operand(unsigned count, unsigned bits) {
  const unsigned most_bytes = (is_aie2 ? 64 : 128) * Factor<V>::bits / bits;
  const unsigned given = is_aie2p && bits > 4 ? most_bytes : sizeof(V);
  return sizeof(V) >= 64 && sizeof(V) <= most_bytes && count * Factor<V>::bits <= 8 * given;
}

template <unsigned bits>
struct Sum {
  using Lane = Acc32Lane;
};
template <>
struct Sum<64> {
  using Lane = Acc64Lane;
};
template <int mode, MultiplyMode row = multiply_modes[mode]>
using Result = Vector<typename Sum<row.accumulator_bits>::Lane,
                      row.shape.outputs() * row.accumulator_bits / 8>;

/// One instruction.
template <int mode, class A, class B, class... Accumulators>
TILESIM_INLINE Result<mode> issue(Factor<A> a, Factor<B> b, unsigned word, Accumulators... sums) {
  word |= mode << control::mode_shift | (a.is_signed & 1) * control::a_signed |
          (b.is_signed & 1) * control::b_signed;
  if constexpr (sizeof...(sums) == 0) {
    return op::mul<Result<mode>>(a.lanes, b.lanes, word);
  } else if constexpr (sizeof...(sums) == 1) {
    return op::mac<Result<mode>>(a.lanes, b.lanes, sums..., word);
  } else {
    return op::addmac<Result<mode>>(a.lanes, b.lanes, sums..., word);
  }
}

/// The low (T16_32x2_lo) or high halves of 32-bit lanes.
template <class V>
TILESIM_INLINE auto halves(V wide, unsigned which) {
  if constexpr (sizeof(V) == 64) {
    return shuffle((v32int16)wide, which);
  } else if constexpr (sizeof(V) == 128) {
    return shuffle(part_of<v32int16>(wide, 0), part_of<v32int16>(wide, 1), which);
  } else {
    return joined(halves(part_of<v32int32>(wide, 0), which),
                  halves(part_of<v32int32>(wide, 1), which));
  }
}

/// A factor's {high, low} limbs. One that the mode takes whole is both.
template <unsigned bits, class V>
TILESIM_INLINE auto limbs(Factor<V> factor) {
  if constexpr (Factor<V>::bits == bits) {
    struct {
      Factor<V> high, low;
    } whole{factor, factor};
    return whole;
  } else {
    struct {
      Factor<decltype(halves(factor.lanes, 0))> high, low;
    } split{{halves(factor.lanes, T16_32x2_hi), factor.is_signed},
            {halves(factor.lanes, T16_32x2_lo), false}};
    return split;
  }
}

/// Long multiplication from the top, moving the sum up 16 bits at each new place. The caller's
/// accumulator joins the last instruction, unless it needs the controls that this is using.
template <int mode, class A, class B, class... Accumulators>
TILESIM_INLINE Result<mode> issue_by_limbs(Factor<A> a, Factor<B> b, unsigned word,
                                           Accumulators... sums) {
  constexpr MultiplyMode row = multiply_modes[mode];
  const auto x = limbs<row.a_bits>(a);
  const auto y = limbs<row.b_bits>(b);
  const unsigned same_place = word & control::negate_product;
  const unsigned next_place = same_place | control::shift_first;
  const unsigned adjusts = word & (control::zero_first | control::shift_first);
  constexpr bool splits_both = a.bits != row.a_bits && b.bits != row.b_bits;
  // With one factor split, Peano's msc negates the upper product twice if it adds the sum apart.
  const bool slips =
      word & control::wide_msc && !splits_both && !(__builtin_constant_p(adjusts) && adjusts == 0);

  Result<mode> upper = issue<mode>(x.high, y.high, same_place ^ slips * control::negate_product);
  if constexpr (splits_both) {
    upper = issue<mode>(x.high, y.low, next_place, upper);
    upper = issue<mode>(x.low, y.high, same_place, upper);
  }

  if constexpr (sizeof...(sums) == 0) {
    return issue<mode>(x.low, y.low, next_place, upper);
  } else {
    if (!slips && __builtin_constant_p(adjusts) && adjusts == 0) {
      const unsigned negate = word & control::negate_first ? control::negate_second : 0;
      return issue<mode>(x.low, y.low, next_place | negate, upper, sums...);
    }
    const auto total =
        op::add_acc<Result<mode>>(sums..., issue<mode>(x.low, y.low, next_place, upper), word);
    const auto harm = [](Result<mode>, Result<mode> product) { return product << 17 != 0; };
    return slips ? judged(quirk::wide_msc, harm, total, upper) : total;
  }
}

/// A factor of `count` elements. Those past the end of the given ones are undefined.
template <unsigned count, class V>
TILESIM_INLINE auto lengthened(Factor<V> factor) {
  if constexpr (count * factor.bits <= 8 * sizeof(V)) {
    return factor;
  } else {
    const auto lanes = joined(factor.lanes, undefined<V>());
    return lengthened<count>(Factor<Resized<V, 2 * sizeof(V)>>{lanes, factor.is_signed});
  }
}

/// Whether a lane of a product needs more elements than these.
constexpr bool reads_past(MultiplyShape shape, unsigned a_count, unsigned b_count, unsigned lane) {
  const unsigned row_size = shape.columns * shape.channels, last = shape.terms - 1;
  const unsigned row = lane / row_size, channel = lane % shape.channels;
  return (row * shape.row_step + last) * shape.channels + channel >= a_count ||
         last * row_size + lane % row_size >= b_count;
}

template <int mode, unsigned a_count, unsigned b_count, int... lane>
TILESIM_INLINE Result<mode> of_short_factors(Result<mode> product, Indices<int, lane...>) {
  const auto harm = [](Result<mode>) {
    constexpr Result<mode> unknown{
        (reads_past(multiply_modes[mode].shape, a_count, b_count, lane) ? -1 : 0)...};
    return unknown;
  };
  return judged(quirk::short_factor, harm, product);
}

/// Onto at most one accumulator, if a factor is to be split.
template <int mode, class A, class B, class... Accumulators>
TILESIM_INLINE auto multiply(Factor<A> a, Factor<B> b, unsigned word, Accumulators... sums) {
  constexpr MultiplyMode row = multiply_modes[mode];
  constexpr MultiplyShape shape = row.shape;
  static_assert(
      is_operand<A>(shape.a_count(), row.a_bits) && is_operand<B>(shape.b_count(), row.b_bits),
      "an operand has the wrong number of elements for this multiply");
  constexpr unsigned a_count = 8 * sizeof(A) / a.bits, b_count = 8 * sizeof(B) / b.bits;
  if constexpr (a_count < shape.a_count() || b_count < shape.b_count()) {
    const auto product = multiply<mode>(lengthened<shape.a_count()>(a),
                                        lengthened<shape.b_count()>(b), word, sums...);
    return of_short_factors<mode, a_count, b_count>(
        product, __make_integer_seq<Indices, int, shape.outputs()>{});
  } else if constexpr (a.bits == row.a_bits && b.bits == row.b_bits) {
    return issue<mode>(a, b, word, sums...);
  } else {
    return issue_by_limbs<mode>(a, b, word, sums...);
  }
}

/// AIE2P's multiply by 4-bit elements is two by halves of B. Peano hands sub_mul to one of them.
template <int mode, class A, class B, class... Accumulators>
TILESIM_INLINE Result<mode> negating_one_half(Factor<A> a, Factor<B> b, int half, int sub_mul,
                                              unsigned word, Accumulators... sums) {
  if (__builtin_constant_p(sub_mul) && sub_mul == 0) return multiply<mode>(a, b, word, sums...);
  const auto only = [&](int index) __attribute__((always_inline)) {
    return Factor<B>{with_part<B>(B{}, index, part_of<Resized<B, 64>>(b.lanes, index)),
                     b.is_signed};
  };
  const unsigned unchanged = word ^ (sub_mul & 1) * control::negate_product;
  const auto missed = multiply<mode>(a, only(1 - half), unchanged & control::negate_product);
  const auto total =
      op::add_acc<Result<mode>>(multiply<mode>(a, only(half), word, sums...), missed, 0U);
  const auto harm = [](Result<mode>, Result<mode> terms, int negates) {
    return (terms + terms & -(negates & 1)) != 0;
  };
  return judged(quirk::half_negated, harm, total, missed, sub_mul);
}

}  // namespace tilesim::multiplier
