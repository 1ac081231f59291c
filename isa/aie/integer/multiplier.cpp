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
  for (unsigned k = 0; k < shape.terms; ++k) {
    for (unsigned m = 0; m < shape.rows; ++m) {
      const Sum* left = &x[(m * shape.row_step + k) * shape.channels];
      for (unsigned i = 0; i < row_size; ++i) {
        sums[m * row_size + i] += left[i % shape.channels] * y[k * row_size + i];
      }
    }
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
  const unsigned mode = word >> control::mode_shift;
  if (mode < products.size()) return products[mode](result, a, b, word);
  result.bytes = {};
  context.raise(undefined_multiply);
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
