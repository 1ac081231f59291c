// Turns a multiply intrinsic into instructions: one in a mode that the machine has, or the sequence
// that Peano issues for 32-bit operands.
#pragma once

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
/// reads what it needs from the front.
template <class V>
constexpr bool is_operand(unsigned count, unsigned bits) {
  const unsigned most_bytes = (is_aie2 ? 64 : 128) * Factor<V>::bits / bits;
  return sizeof(V) >= 64 && sizeof(V) <= most_bytes && count * Factor<V>::bits <= 8 * sizeof(V);
}

template <unsigned bits>
struct Sum {
  using type = Vector<Acc32Lane, widest_accumulator>;
};
template <>
struct Sum<64> {
  using type = Vector<Acc64Lane, widest_accumulator>;
};
template <int mode>
using Result = typename Sum<multiply_modes[mode].accumulator_bits>::type;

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

  Result<mode> upper = issue<mode>(x.high, y.high, same_place);
  if constexpr (a.bits != row.a_bits && b.bits != row.b_bits) {
    upper = issue<mode>(x.high, y.low, next_place, upper);
    upper = issue<mode>(x.low, y.high, same_place, upper);
  }

  if constexpr (sizeof...(sums) == 0) {
    return issue<mode>(x.low, y.low, next_place, upper);
  } else if constexpr (sizeof...(sums) == 1) {
    const unsigned adjusts = word & (control::zero_first | control::shift_first);
    if (__builtin_constant_p(adjusts) && adjusts == 0) {
      const unsigned negate = word & control::negate_first ? control::negate_second : 0;
      return issue<mode>(x.low, y.low, next_place | negate, upper, sums...);
    }
    return op::add_acc<Result<mode>>(sums..., issue<mode>(x.low, y.low, next_place, upper), word);
  } else {
    const auto sum = op::add_acc<Result<mode>>(sums..., word);
    return issue<mode>(x.low, y.low, next_place, upper, sum);
  }
}

template <int mode, class A, class B, class... Accumulators>
TILESIM_INLINE Result<mode> multiply(Factor<A> a, Factor<B> b, unsigned word,
                                     Accumulators... sums) {
  constexpr MultiplyMode row = multiply_modes[mode];
  static_assert(is_operand<A>(row.shape.a_count(), row.a_bits) &&
                    is_operand<B>(row.shape.b_count(), row.b_bits),
                "an operand has the wrong number of elements for this multiply");
  if constexpr (a.bits == row.a_bits && b.bits == row.b_bits) {
    return issue<mode>(a, b, word, sums...);
  } else {
    return issue_by_limbs<mode>(a, b, word, sums...);
  }
}

}  // namespace tilesim::multiplier
