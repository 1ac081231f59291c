// The integer multiplier. Sums are unsigned, since accumulators wrap in every saturation mode.
#include <utility>

#include "isa/aie/functions.hpp"
#include "isa/aie/include/tilesim/multiply_modes.h"
#include "isa/aie/integer/lanes.hpp"

namespace tilesim::aie::op {
namespace {

using namespace integer;

constexpr Notice undefined_multiply{Notice::Kind::assumed_semantics,
                                    "no multiply has this mode; the product is taken as zero"};
constexpr Notice unmeasured_mask{
    Notice::Kind::assumed_semantics,
    "which products the sub_mask negates has not been measured in this mode"};

template <class Sum, unsigned bits, unsigned count>
std::array<Sum, count> widened(In operand, bool is_signed) {
  std::array<Sum, count> wide;
  if constexpr (bits == 4) {
    for (unsigned i = 0; i < count; ++i) wide[i] = nibble(operand.bytes, i, is_signed);
  } else {
    using Lane = std::conditional_t<bits == 8, std::int8_t,
                                    std::conditional_t<bits == 16, std::int16_t, std::int32_t>>;
    const auto lanes = read<Lane, count>(operand);
    const Sum kept = is_signed ? ~Sum{} : std::make_unsigned_t<Lane>(-1);
    for (unsigned i = 0; i < count; ++i) wide[i] = static_cast<Sum>(lanes[i]) & kept;
  }
  return wide;
}

/// The bit of the sub_mask that negates a lane's kth product, as fitted to AIE2's silicon.
constexpr unsigned negating_bit(const MultiplyMode& mode, unsigned lane, unsigned k) {
  const unsigned terms = mode.shape.terms, half = 2 * k / terms;
  if (mode.a_bits == 8) return 4 * (lane % 2) + (terms == 2 ? 0 : 2 * (k % 2) + half);
  if (mode.accumulator_bits == 32) return 2 * (lane % 4) + half;
  return 4 * (lane % 2) + k % 4;
}

constexpr bool is_mask_measured(const MultiplyMode& mode) {
  const bool has_measured_widths =
      mode.accumulator_bits == 32 ? mode.b_bits >= 8 : mode.a_bits == 16 && mode.b_bits == 16;
  return mode.architecture == 20 && has_measured_widths && mode.shape.terms > 1;
}

/// The one definition of a product. It is compiled for each mode so that every bound is a constant.
template <unsigned index>
void product(Register& result, In a, In b, unsigned word) {
  constexpr MultiplyMode mode = multiply_modes[index];
  constexpr MultiplyShape shape = mode.shape;
  using Sum = std::conditional_t<mode.accumulator_bits == 32, std::uint32_t, std::uint64_t>;

  const auto x = widened<Sum, mode.a_bits, shape.a_count()>(a, word & control::a_signed);
  const auto y = widened<Sum, mode.b_bits, shape.b_count()>(b, word & control::b_signed);
  constexpr unsigned row_size = shape.columns * shape.channels;
  std::array<Sum, shape.outputs()> sums{};
  const auto add_terms = [&](auto is_negated) {
    for (unsigned k = 0; k < shape.terms; ++k) {
      for (unsigned m = 0; m < shape.rows; ++m) {
        const Sum* left = &x[(m * shape.row_step + k) * shape.channels];
        for (unsigned i = 0; i < row_size; ++i) {
          const Sum term = left[i % shape.channels] * y[k * row_size + i];
          sums[m * row_size + i] += is_negated(m * row_size + i, k) ? -term : term;
        }
      }
    }
  };
  if (const unsigned mask = word >> control::negated_terms_shift; mask != 0) {
    add_terms([&](unsigned lane, unsigned k) { return mask >> negating_bit(mode, lane, k) & 1; });
  } else {
    add_terms([](unsigned, unsigned) { return false; });
  }
  if (word & control::negate_product) {
    for (Sum& sum : sums) sum = -sum;
  }
  write(result, sums);
}

constexpr auto products = []<unsigned... index>(std::integer_sequence<unsigned, index...>) {
  return std::array{&product<index>...};
}(std::make_integer_sequence<unsigned, multiply_mode_count>{});

void accumulate(Register& total, In term, unsigned shift, bool negate) {
  with_accumulator_type(total, [&]<class Lane>(Lane) {
    using Sum = std::make_unsigned_t<Lane>;
    constexpr unsigned count = Register::capacity / sizeof(Sum);
    auto sums = read<Sum, count>(total);
    const auto terms = read<Sum, count>(term);
    for (unsigned i = 0; i < count; ++i) sums[i] += (negate ? -terms[i] : terms[i]) << shift;
    write(total, sums);
  });
}

void add_first(Register& total, In first, unsigned word) {
  if (word & control::zero_first) return;
  accumulate(total, first, word & control::shift_first ? 16 : 0, word & control::negate_first);
}

}  // namespace

void mul(Context& context, Register& result, In a, In b, unsigned word) {
  const unsigned mode = word % (1U << control::negated_terms_shift) >> control::mode_shift;
  if (mode >= products.size()) {
    result.bytes = {};
    return context.raise(undefined_multiply);
  }
  if (word >> control::negated_terms_shift != 0 && !is_mask_measured(multiply_modes[mode]))
    context.raise(unmeasured_mask);
  products[mode](result, a, b, word);
}

void mac(Context& context, Register& result, In a, In b, In first, unsigned word) {
  mul(context, result, a, b, word);
  add_first(result, first, word);
}

void addmac(Context& context, Register& result, In a, In b, In first, In second, unsigned word) {
  mac(context, result, a, b, first, word);
  accumulate(result, second, 0, word & control::negate_second);
}

void add_acc(Context&, Register& result, In first, In second, unsigned word) {
  result.bytes = {};
  add_first(result, first, word);
  accumulate(result, second, 0, word & control::negate_second);
}

}  // namespace tilesim::aie::op
