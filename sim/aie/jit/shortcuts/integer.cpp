#include "isa/aie/include/tilesim/multiply_modes.h"
#include "isa/numeric/rounding.hpp"
#include "sim/aie/jit/shortcuts/call.hpp"
#include "sim/aie/jit/shortcuts/shortcut.hpp"

namespace tilesim::shortcuts {
namespace {

constexpr unsigned register_bits = 512;

// ---- The multiplier. Its control word is the last operand.

Lanes control_flag(Call& call, unsigned bit) { return call.flag(call.operands.size() - 1, bit); }

Lanes negated_if(Call& call, unsigned bit, const Lanes& lanes) {
  return control_flag(call, bit).choose(-lanes, lanes);
}

/// The sum of the one or two accumulators from operand `first` on.
Lanes accumulators(Call& call, unsigned first, unsigned bits, unsigned count) {
  const Lanes given = call.vector(first, bits, count);
  const Lanes shifted = control_flag(call, control::shift_first).choose(given << 16, given);
  const Lanes total = control_flag(call, control::zero_first)
                          .choose(given.like(0), negated_if(call, control::negate_first, shifted));
  if (first + 2 == call.operands.size()) return total;
  return total + negated_if(call, control::negate_second, call.vector(first + 1, bits, count));
}

Lanes multiply(Call& call) {
  const auto word = call.known(call.operands.size() - 1, ~0U << control::mode_shift);
  const unsigned index = word.value_or(~0U) >> control::mode_shift;
  const MultiplyMode& mode = multiply_modes[index % multiply_mode_count];
  const MultiplyShape& shape = mode.shape;
  const unsigned bits = mode.accumulator_bits, row_size = shape.columns * shape.channels;
  call.require(index < multiply_mode_count && mode.b_bits >= 8 &&
               call.site.result.size * 8 == shape.outputs() * bits);
  const unsigned count = call.live_count(bits);

  // Hosts have an instruction that multiplies 16-bit lanes and adds neighbouring products.
  const bool in_pairs = mode.a_bits == 8 && mode.b_bits == 8 && bits == 32 && shape.terms % 2 == 0;
  const unsigned group = in_pairs ? 2 : 1, factor_bits = bits / group;
  const Lanes a = call.vector(0, mode.a_bits, shape.a_count())
                      .widened(factor_bits, control_flag(call, control::a_signed));
  const Lanes b = call.vector(1, mode.b_bits, shape.b_count())
                      .widened(factor_bits, control_flag(call, control::b_signed));
  const auto product = [&](unsigned first) {
    const auto in_a = [&](unsigned at) {
      const unsigned lane = at / group, k = first + at % group;
      return (lane / row_size * shape.row_step + k) * shape.channels + lane % shape.channels;
    };
    const auto in_b = [&](unsigned at) {
      return (first + at % group) * row_size + at / group % row_size;
    };
    const Lanes x = a.pick(count * group, in_a), y = b.pick(count * group, in_b);
    return in_pairs ? x.products_in_pairs(y) : x * y;
  };
  Lanes total = product(0);
  for (unsigned k = group; k < shape.terms; k += group) total = total + product(k);
  total = negated_if(call, control::negate_product, total);
  return call.operands.size() == 3 ? total : total + accumulators(call, 2, bits, count);
}

unsigned accumulator_bits(jit::Shape shape) { return shape.lane_size == 8 ? 64 : 32; }
unsigned vector_bits(jit::Shape shape) { return shape.lane_size <= 2 ? 8 * shape.lane_size : 32; }

Lanes add_accumulators(Call& call) {
  const unsigned bits = accumulator_bits(call.site.result);
  return accumulators(call, 0, bits, call.live_count(bits));
}

// ---- Changes of width

/// Operand 1, where it is in the range that raises nothing.
Lanes shift_of(Call& call, unsigned bits) {
  const unsigned most = std::min(bits, 60U) - 1;
  call.leave_if_any(call.scalar(1) > most);
  return call.scalar(1).min(most);
}

Lanes shifted_right(Call& call, const Lanes& lanes, const Lanes& shift) {
  // What to add to the discarded bits so that they carry where the mode rounds up.
  const auto bias = [](aie::Rounding mode, bool is_negative, bool is_odd) -> std::uint64_t {
    using enum numeric::Discarded;
    const auto grows = [&](auto rest) {
      return numeric::rounds_up(mode, rest, is_negative, is_odd);
    };
    constexpr std::uint64_t one = std::uint64_t{1} << 60;
    return grows(below_half)   ? one - 1
           : grows(half)       ? one / 2
           : grows(above_half) ? one / 2 - 1
                               : 0;
  };
  const Lanes floor = lanes.signed_shift_right(shift), rest = lanes - (floor << shift);
  const Lanes added = call.rounding_bias(bias, lanes, (floor & 1) > 0, shift.like(60) - shift);
  return floor + ((rest + added) >> shift);
}

/// Signed `lanes` as a result of `bits`, under the saturation mode.
Lanes saturated(Call& call, const Lanes& lanes, unsigned bits, const Lanes& is_signed) {
  const numeric::Range held =
      numeric::saturation_range(aie::Saturation::saturate, lanes.bits(), true);
  const auto bound = [&](std::int64_t numeric::Range::* end) {
    std::array<std::uint64_t, 8> table{};
    for (unsigned at = 0; at < table.size(); ++at)
      table[at] = held.clamp(numeric::saturation_range(aie::Saturation(at / 2), bits, at % 2).*end);
    return call.look_up(table, (call.saturation() << 1) + is_signed);
  };
  const Lanes clamped =
      lanes.max(bound(&numeric::Range::lowest), true).min(bound(&numeric::Range::highest), true);
  call.count_as_clamped(~clamped.equals(lanes));
  return clamped.resized(bits);
}

Lanes srs(Call& call) {
  const unsigned wide = accumulator_bits(call.site.operands[0]);
  const unsigned narrow = vector_bits(call.site.result);
  const Lanes lanes = call.vector(0, wide, call.live_count(narrow));
  return saturated(call, shifted_right(call, lanes, shift_of(call, wide)), narrow, call.boolean(2));
}

Lanes ups(Call& call) {
  const unsigned wide = accumulator_bits(call.site.result);
  const unsigned narrow = vector_bits(call.site.operands[0]);
  const Lanes is_signed = call.boolean(2), shift = shift_of(call, wide);
  const Lanes lanes = call.vector(0, narrow, call.live_count(wide)).widened(wide, is_signed);
  const Lanes shifted = lanes << shift;
  call.leave_if_any(~shifted.signed_shift_right(shift).equals(lanes));
  if (narrow == wide) call.leave_if_any(lanes.signed_less(0) & ~is_signed);
  return shifted;
}

Lanes pack(Call& call) {
  const Lanes is_signed = call.boolean(1);
  const Lanes lanes = call.vector(0, 16, call.live_count(8)).widened(32, is_signed);
  return saturated(call, lanes, 8, is_signed);
}

Lanes unpack(Call& call) {
  return call.vector(0, 8, call.live_count(16)).widened(16, call.boolean(1));
}

// ---- The vector adder

Lanes whole(Call& call, unsigned index) {
  const unsigned bits = vector_bits(call.site.operands[0]);
  return call.vector(index, bits, register_bits / bits);
}

Lanes mask(Call& call) { return call.scalar(2, whole(call, 0).count()).as_lanes_of(1); }

Lanes add_or_sub(Call& call) {
  const Lanes a = whole(call, 0), b = whole(call, 1);
  return mask(call).choose(a - b, a + b);
}

Lanes select(Call& call) {
  call.require(call.site.result.lane_size == call.site.operands[0].lane_size);
  return mask(call).choose(whole(call, 1), whole(call, 0));
}

Lanes absolute(Call& call) {
  const Lanes a = whole(call, 0);
  return call.boolean(1).choose(a.max(-a, true), a);
}

Lanes complement(Call& call) { return ~whole(call, 0); }
Lanes is_zero(Call& call) { return whole(call, 0).equals(0); }

Lanes less(Call& call) {
  const Lanes a = whole(call, 0), b = whole(call, 1);
  return call.boolean(2).choose(a.signed_less(b), a < b);
}

Lanes not_less(Call& call) { return ~less(call); }
Lanes minimum(Call& call) { return less(call).choose(whole(call, 0), whole(call, 1)); }
Lanes maximum(Call& call) { return less(call).choose(whole(call, 1), whole(call, 0)); }
Lanes excess(Call& call) { return maximum(call) - whole(call, 1); }

// ---- Addressing. A dimension's count is the operand after its last value.

Lanes wraps(Call& call, unsigned last) {
  constexpr unsigned width = aie::Pointer::address_mask;
  return ~((call.scalar(last + 1) & width) < (call.scalar(last) & width));
}

Lanes next_count(Call& call, unsigned last) {
  const Lanes count = call.scalar(last + 1);
  return wraps(call, last).choose(count.like(0), count + 1);
}

Lanes step_2d(Call& call) { return wraps(call, 1).choose(call.scalar(0), call.scalar(3)); }
Lanes step_3d(Call& call) {
  return wraps(call, 1).choose(wraps(call, 4).choose(call.scalar(0), call.scalar(6)),
                               call.scalar(3));
}
Lanes count_2d(Call& call) { return next_count(call, 0); }
Lanes count_3d(Call& call) { return wraps(call, 0).choose(next_count(call, 2), call.scalar(3)); }

}  // namespace

std::span<const Shortcut> integer_shortcuts() {
  using aie::Opcode;
  static constexpr Shortcut table[] = {
      {Opcode::mul, multiply},
      {Opcode::mac, multiply},
      {Opcode::addmac, multiply},
      {Opcode::add_acc, add_accumulators},
      {Opcode::srs, srs},
      {Opcode::ups, ups},
      {Opcode::pack, pack},
      {Opcode::unpack, unpack},
      {Opcode::add_or_sub, add_or_sub},
      {Opcode::select, select},
      {Opcode::abs, absolute},
      {Opcode::bneg, complement},
      {Opcode::min, minimum},
      {Opcode::max, maximum},
      {Opcode::maxdiff, excess},
      {Opcode::eqz, is_zero},
      {Opcode::lt, less},
      {Opcode::ge, not_less},
      {Opcode::lt_too, less},
      {Opcode::ge_too, not_less},
      {Opcode::step_2d, step_2d},
      {Opcode::step_3d, step_3d},
      {Opcode::count_2d, count_2d},
      {Opcode::count_3d, count_3d},
  };
  return table;
}

}  // namespace tilesim::shortcuts
