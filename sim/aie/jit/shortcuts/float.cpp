// The float adder on the host's floats. Scaling by a power of two is exact, so a term snaps to the
// grid when it is scaled and rounded to an integer. That holds well inside the normal range, where
// no NaN, overflow or underflow can arise either. Anything else is left to the lane functions.
#include "isa/aie/float/notices.hpp"
#include "isa/aie/include/tilesim/float_controls.h"
#include "isa/numeric/binary32.hpp"
#include "sim/aie/jit/shortcuts/call.hpp"
#include "sim/aie/jit/shortcuts/shortcut.hpp"

namespace tilesim::shortcuts {
namespace {

using namespace numeric::binary32;
using namespace float_control;

constexpr std::uint32_t power_of_two(int exponent) {
  return static_cast<std::uint32_t>(bias + exponent) << fraction_bits;
}

constexpr std::uint32_t least_factor = power_of_two(-50), least_term = power_of_two(-100);
constexpr std::uint32_t highest_place = power_of_two(120);

/// As numeric::Term, in floats: the place is a power of two, or zero for a zero.
struct Term {
  Lanes value, place;
};

/// Shifting drops the sign. The offset sends a zero to the far end of the signed numbers, which
/// hosts compare in one instruction.
Lanes is_nonzero_below(const Lanes& words, std::uint32_t least) {
  const unsigned unused = 32 - words.bits();
  const std::uint32_t offset = ~sign_bit >> unused;
  return ((words << 1) + offset).signed_less(2 * (least >> unused) + offset);
}

Lanes widen(const Lanes& halves) { return halves.resized(32) << 16; }
Term term_of(const Lanes& words) { return {words.as_floats(), (words & infinity).as_floats()}; }
Term operator*(const Term& a, const Term& b) { return {a.value * b.value, a.place * b.place}; }

Lanes negated_if(const Lanes& condition, const Lanes& words) {
  return condition.choose(words ^ sign_bit, words);
}

Lanes factors(Call& call, unsigned index, unsigned count) {
  const Lanes halves = call.vector(index, 16, count);
  call.leave_if_any(is_nonzero_below(halves, least_factor));
  return widen(halves);
}

Lanes accumulator(Call& call, unsigned index, unsigned count) {
  const Lanes words = call.vector(index, 32, count);
  call.leave_if_any(is_nonzero_below(words, least_term));
  return words;
}

Lanes first_accumulator(Call& call, unsigned index, unsigned count, unsigned controls) {
  const Lanes words = call.vector(index, 32, count);
  const Lanes kept =
      call.flag(controls, zero_first)
          .choose(words.like(0), negated_if(call.flag(controls, negate_first), words));
  call.leave_if_any(is_nonzero_below(kept, least_term));
  return kept;
}

/// The rules of shared_grid.hpp. Terms after the first keep `guard_bits` below the grid.
Lanes sum(Call& call, llvm::ArrayRef<Term> terms, int guard_bits = 0) {
  // As integers, since a NaN or an infinity must come out on top.
  Lanes top = terms[0].place.as_lanes_of(32);
  for (const Term& term : terms.drop_front()) top = top.max(term.place.as_lanes_of(32));
  call.leave_if_any(top > highest_place);
  top = top.max(least_term);

  const auto snapped = [&](const Term& term, int bits) {
    const Lanes scale = top.like(power_of_two(0) + power_of_two(fraction_bits + bits)) - top;
    return (term.value * scale.as_floats()).nearest_integers();
  };
  Lanes total = snapped(terms[0], 0) << guard_bits;
  for (const Term& term : terms.drop_front()) total = total + snapped(term, guard_bits);
  return total.nearest_floats() *
         (top - ((fraction_bits + guard_bits) << fraction_bits)).as_floats();
}

// ---- Adds

Lanes add_words(Call& call, const Lanes& a, const Lanes& b, bool is_quiet) {
  const Term x = term_of(a), y = term_of(b);
  const Lanes result = sum(call, {x, y});
  if (is_quiet) return result;
  if (call.target == aie::Architecture::aie2p)
    call.leave_if_any(a.equals(sign_bit) & b.equals(sign_bit));
  const Lanes ieee = x.value + y.value;
  const Lanes larger = (a & ~sign_bit).max(b & ~sign_bit);
  const Lanes cancelled = (larger & fraction_mask)
                              .equals(0)
                              .choose(larger.like(aie::op::cancelled_by_a_limb << fraction_bits),
                                      larger.like(aie::op::cancelled_by_chance << fraction_bits));
  const Lanes is_small = ~(larger - cancelled).signed_less(ieee.as_lanes_of(32) & ~sign_bit);
  call.raise_if_any_live(aie::op::lost_bits, is_small & ~ieee.equals(result));
  return result;
}

template <unsigned controls>
Lanes add(Call& call) {
  const unsigned count = call.live_count(32);
  const Lanes a = accumulator(call, 0, count), b = accumulator(call, 1, count);
  return add_words(call, a, b ^ (controls & negate_second ? sign_bit : 0), controls & quiet);
}

Lanes add_conf(Call& call) {
  const unsigned count = call.live_count(32);
  const std::optional<std::uint32_t> is_quiet = call.known(2, quiet);
  call.require(is_quiet.has_value());
  const Lanes a = first_accumulator(call, 0, count, 2);
  const Lanes b = negated_if(call.flag(2, negate_second), accumulator(call, 1, count));
  return add_words(call, a, b, is_quiet != 0);
}

// ---- Multiplies, whose operands are a, b, perhaps an accumulator, and the controls

/// `in_a(k, lane)` and `in_b(k, lane)` say which of `size` factors make a lane's kth product.
Lanes multiply(Call& call, unsigned count, unsigned depth, unsigned size, const auto& in_a,
               const auto& in_b) {
  const unsigned controls = call.operands.size() - 1;
  const Lanes a = negated_if(call.flag(controls, negate_product), factors(call, 0, size));
  const Lanes b = factors(call, 1, size);
  llvm::SmallVector<Term, 9> terms;
  for (unsigned k = 0; k < depth; ++k) {
    terms.push_back(term_of(a.pick(count, [&](unsigned lane) { return in_a(k, lane); })) *
                    term_of(b.pick(count, [&](unsigned lane) { return in_b(k, lane); })));
  }
  if (controls == 3) terms.push_back(term_of(first_accumulator(call, 2, count, controls)));
  if (depth > 1) return sum(call, terms);
  terms[0].place = terms[0].place + terms[0].place;
  return sum(call, terms, 3);
}

Lanes elementwise(Call& call) {
  const unsigned count = call.live_count(32), stride = call.site.result.size / 4;
  const unsigned depth = call.target == aie::Architecture::aie2 ? 2 : 1;
  const auto source = [&](unsigned k, unsigned lane) { return k * stride + lane; };
  call.require(stride >= count);
  if (!call.is_covered) return call.is_notable;
  return multiply(call, count, depth, depth == 1 ? count : depth * stride, source, source);
}

Lanes matrix(Call& call) {
  constexpr unsigned side = 4, depth = 8;
  call.require(call.site.result.size == side * side * 4);
  return multiply(
      call, side * side, depth, side * depth,
      [](unsigned k, unsigned lane) { return lane / side * depth + k; },
      [](unsigned k, unsigned lane) { return k * side + lane % side; });
}

// ---- Conversions

Lanes from_bf16(Call& call) { return widen(call.vector(0, 16, call.live_count(32))); }

template <bool is_limb>
Lanes to_bf16(Call& call) {
  const Lanes words = call.vector(0, 32, call.live_count(16));
  call.leave_if_any(is_nonzero_below(words, smallest_normal) | ((words << 1) > infinity << 1));
  if (!is_limb) {
    call.raise_if_any_live(aie::op::floored_float, (words & 0xFFFF) > 0);
    call.is_notable = call.is_notable & ~call.is_rounding_chosen();
  }

  const auto bias = [](aie::Rounding mode, bool is_negative, bool is_odd) {
    return numeric::Narrowing(mode).nudge(is_negative, is_odd);
  };
  return ((words + call.rounding_bias(bias, words, (words & 0x10000) > 0)) >> 16).resized(16);
}

// ---- Comparisons, by sign and magnitude

Lanes is_less(Call& call) {
  const auto rank = [&](unsigned index) {
    const Lanes halves = call.vector(index, 16, 32);
    call.leave_if_any((halves & 0x7FFF) > infinity >> 16);
    return halves ^ (halves.signed_shift_right(15) & 0x7FFF);
  };
  return rank(0).signed_less(rank(1));
}

Lanes is_not_less(Call& call) { return ~is_less(call); }

template <auto condition>
Lanes replace_where(Call& call) {
  return condition(call).choose(call.vector(1, 16, 32), call.vector(0, 16, 32));
}

}  // namespace

std::span<const Shortcut> float_shortcuts() {
  using aie::Opcode;
  static constexpr Shortcut table[] = {
      {Opcode::from_bf16, from_bf16},
      {Opcode::to_bf16, to_bf16<false>},
      {Opcode::to_bf16_limb, to_bf16<true>},
      {Opcode::add_f, add<0>},
      {Opcode::sub_f, add<negate_second>},
      {Opcode::add_f_quiet, add<quiet>},
      {Opcode::sub_f_quiet, add < negate_second | quiet > },
      {Opcode::add_f_conf, add_conf},
      {Opcode::mul_bf16, elementwise},
      {Opcode::mac_bf16, elementwise},
      {Opcode::matrix_mul_bf16, matrix},
      {Opcode::matrix_mac_bf16, matrix},
      {Opcode::min_bf16, replace_where<is_not_less>},
      {Opcode::max_bf16, replace_where<is_less>},
      {Opcode::lt_bf16, is_less},
      {Opcode::ge_bf16, is_not_less},
      {Opcode::lt_bf16_too, is_less},
      {Opcode::ge_bf16_too, is_not_less},
  };
  return table;
}

}  // namespace tilesim::shortcuts
