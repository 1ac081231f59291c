// Holds each arithmetic row to its definition in unbounded integers.
#include <boost/multiprecision/cpp_int.hpp>
#include <vector>

#include "isa/aie/include/tilesim/multiply_modes.h"
#include "isa/numeric/rounding.hpp"
#include "machine.hpp"

namespace tilesim::aie::integer_test {
namespace {

using Int = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                          boost::multiprecision::et_off>;
using Ints = std::vector<Int>;

Int two_to(unsigned power) { return Int(1) << power; }

Int wrapped(const Int& value, unsigned bits, bool is_signed) {
  Int low = (value % two_to(bits) + two_to(bits)) % two_to(bits);
  return is_signed && low >= two_to(bits - 1) ? low - two_to(bits) : low;
}

Ints elements(const Register& from, unsigned bits, bool is_signed) {
  Ints values;
  for (unsigned first = 0; first < 8U * from.size; first += bits) {
    Int value = 0;
    for (unsigned bit = 0; bit < bits; ++bit) {
      if (from.bytes[(first + bit) / 8] >> (first + bit) % 8 & 1) bit_set(value, bit);
    }
    values.push_back(wrapped(value, bits, is_signed));
  }
  return values;
}

Int fitted(const Int& value, unsigned bits, bool is_signed, Saturation mode) {
  if (mode == Saturation::none) return wrapped(value, bits, is_signed);
  const Int highest = two_to(bits - is_signed) - 1;
  const Int lowest = !is_signed ? Int(0) : mode == Saturation::symmetric ? -highest : -highest - 1;
  return std::clamp(value, lowest, highest);
}

/// Picks between the two integers around value / 2^shift.
Int rounded(const Int& value, unsigned shift, Rounding mode) {
  const Int unit = two_to(shift);
  Int inner = value / unit;
  if (inner * unit == value) return inner;
  Int outer = inner + value.sign();
  const Int inner_gap = abs(value - inner * unit);
  const Int outer_gap = abs(value - outer * unit);
  const bool to_nearest = mode >= Rounding::negative_inf;
  if (to_nearest && inner_gap != outer_gap) return inner_gap < outer_gap ? inner : outer;
  switch (mode) {
    case Rounding::floor:
    case Rounding::negative_inf: return std::min(inner, outer);
    case Rounding::ceil:
    case Rounding::positive_inf: return std::max(inner, outer);
    case Rounding::symmetric_floor:
    case Rounding::symmetric_zero: return inner;
    case Rounding::symmetric_ceil:
    case Rounding::symmetric_inf: return outer;
    case Rounding::conv_even: return inner % 2 == 0 ? inner : outer;
    default: return inner % 2 != 0 ? inner : outer;
  }
}

/// Checks every element of `result` against expected(index).
template <class Expected>
void check_elements(const Register& result, unsigned bits, bool is_signed, Expected expected) {
  const Ints actual = elements(result, bits, is_signed);
  for (unsigned i = 0; i < actual.size(); ++i) {
    const Int want = expected(i);
    if (actual[i] != want) FAIL("element ", i, " is ", actual[i].str(), ", not ", want.str());
  }
  CHECK_FALSE(actual.empty());
}

struct Widths {
  unsigned vector, accumulator, lanes;
};
constexpr Widths resizes[] = {{1, 4, 64}, {2, 4, 32}, {2, 8, 32}, {4, 8, 16}};

template <class Body>
void in_each_saturation(Body body) {
  std::mt19937_64 random(2);
  for (const auto& [name, saturation] : saturation_names) {
    for (const bool is_signed : {false, true}) {
      INFO(name, ", signed ", is_signed);
      Machine machine;
      machine.modes.saturation = saturation;
      body(machine, random, saturation, is_signed);
    }
  }
}

TEST_CASE("shift_right rounds exactly at every shift") {
  std::mt19937_64 random(1);
  for (const auto& [name, mode] : rounding_names) {
    for (unsigned shift = 0; shift < 70; ++shift) {
      INFO(name, ", shift ", shift);
      Register values = random_register(random, 256, 8);
      values.set(0, INT64_MIN);
      values.set(1, INT64_MAX);
      Register results = values;
      for (unsigned i = 0; i < values.lanes(); ++i) {
        results.set(i, numeric::shift_right(values.get<std::int64_t>(i), shift, mode));
      }
      const Ints in = elements(values, 64, true);
      check_elements(results, 64, true, [&](unsigned i) { return rounded(in[i], shift, mode); });
    }
  }
}

TEST_CASE("srs divides, rounds and then saturates or wraps") {
  in_each_saturation([](Machine& machine, auto& random, Saturation saturation, bool is_signed) {
    for (const auto& [name, rounding] : rounding_names) {
      machine.modes.rounding = rounding;
      for (const auto& [narrow, wide, lanes] : resizes) {
        for (const int shift : {-3, 0, 1, 2, 4, 7, 15, 31, 40, 59}) {
          INFO(name, ", ", wide, " to ", narrow, " bytes, shift ", shift);
          const Register acc = random_register(random, lanes * wide, wide);
          const Ints in = elements(acc, 8 * wide, true);
          const Register out =
              machine.run(Opcode::srs, shaped(lanes * narrow, narrow), acc, shift, is_signed);
          check_elements(out, 8 * narrow, is_signed, [&](unsigned i) {
            const Int value = shift < 0 ? in[i] * two_to(-shift) : rounded(in[i], shift, rounding);
            return fitted(value, 8 * narrow, is_signed, saturation);
          });
          CHECK(machine.assumed() == (shift < -4 || (wide == 4 && shift > 31)));
        }
      }
    }
  });
}

TEST_CASE("ups extends and multiplies, and owns up to an overflow") {
  in_each_saturation([](Machine& machine, auto& random, Saturation saturation, bool is_signed) {
    const Saturation clamps = std::min(saturation, Saturation::saturate);
    for (const auto& [narrow, wide, lanes] : resizes) {
      for (unsigned shift = 0; shift < std::min(8 * wide, 60U); ++shift) {
        INFO(narrow, " to ", wide, " bytes, shift ", shift);
        const Register vector = random_register(random, lanes * narrow, narrow);
        const Ints in = elements(vector, 8 * narrow, is_signed);
        const Register out =
            machine.run(Opcode::ups, shaped(lanes * wide, wide), vector, shift, is_signed);
        bool overflows = false;
        check_elements(out, 8 * wide, true, [&](unsigned i) {
          const Int exact = in[i] * two_to(shift);
          overflows |= exact != wrapped(exact, 8 * wide, true);
          return fitted(exact, 8 * wide, true, clamps);
        });
        CHECK(machine.assumed() == overflows);
      }
    }
  });
}

TEST_CASE("pack follows the saturation mode, and unpack extends") {
  in_each_saturation([](Machine& machine, auto& random, Saturation saturation, bool is_signed) {
    for (unsigned trial = 0; trial < 32; ++trial) {
      const unsigned bits = trial % 2 ? 4 : 8;
      const unsigned size = trial % 4 < 2 ? 32 : 64;
      const Register wide = random_register(random, 2 * size, bits / 4);
      const Ints in = elements(wide, 2 * bits, is_signed);
      const auto expected = [&](unsigned i) { return fitted(in[i], bits, is_signed, saturation); };

      const Register narrow =
          machine.run(bits == 4 ? Opcode::pack4 : Opcode::pack, shaped(size, 1), wide, is_signed);
      check_elements(narrow, bits, is_signed, expected);
      check_elements(
          machine.run(bits == 4 ? Opcode::unpack4 : Opcode::unpack, wide, narrow, is_signed),
          2 * bits, is_signed, expected);
    }
  });
}

TEST_CASE("the vector adder wraps in every saturation mode") {
  in_each_saturation([](Machine& machine, auto& random, Saturation, bool is_signed) {
    for (unsigned trial = 0; trial < 30; ++trial) {
      const unsigned bits = 8 << trial % 3;
      const Register a = random_register(random, 64, bits / 8);
      const Register b = random_register(random, 64, bits / 8);
      const Ints x = elements(a, bits, is_signed);
      const Ints y = elements(b, bits, is_signed);
      const std::uint64_t subtract = random();

      const auto lanes_are = [&](const Register& result, auto lane) {
        check_elements(result, bits, false,
                       [&](unsigned i) { return wrapped(lane(i), bits, false); });
      };
      lanes_are(machine.run(Opcode::add_or_sub, a, a, b, subtract),
                [&](unsigned i) { return subtract >> i & 1 ? x[i] - y[i] : x[i] + y[i]; });
      lanes_are(machine.run(Opcode::abs, a, a, is_signed), [&](unsigned i) { return abs(x[i]); });
      lanes_are(machine.run(Opcode::min, a, a, b, is_signed),
                [&](unsigned i) { return std::min(x[i], y[i]); });
      lanes_are(machine.run(Opcode::max, a, a, b, is_signed),
                [&](unsigned i) { return std::max(x[i], y[i]); });
      lanes_are(machine.run(Opcode::maxdiff, a, a, b, is_signed),
                [&](unsigned i) { return std::max(x[i] - y[i], Int(0)); });

      const auto mask_is = [&](const Register& mask, auto holds) {
        check_elements(mask, 1, false, [&](unsigned i) { return Int(i < x.size() && holds(i)); });
      };
      for (const Opcode row : {Opcode::lt, Opcode::lt_too}) {
        mask_is(machine.run(row, mask_shape, a, b, is_signed),
                [&](unsigned i) { return x[i] < y[i]; });
      }
      for (const Opcode row : {Opcode::ge, Opcode::ge_too}) {
        mask_is(machine.run(row, mask_shape, a, b, is_signed),
                [&](unsigned i) { return x[i] >= y[i]; });
      }
      mask_is(machine.run(Opcode::eqz, mask_shape, a), [&](unsigned i) { return x[i] == 0; });
    }
  });
}

Int accumulators(unsigned word, const Int& first, const Int& second) {
  Int sum = word & control::zero_first ? Int(0) : first;
  if (word & control::shift_first) sum *= 65536;
  if (word & control::negate_first) sum = -sum;
  return word & control::negate_second ? sum - second : sum + second;
}

Int product(const MultiplyShape& shape, const Ints& a, const Ints& b, unsigned output) {
  const unsigned channel = output % shape.channels;
  const unsigned column = output / shape.channels % shape.columns;
  const unsigned row = output / shape.channels / shape.columns;
  Int sum = 0;
  for (unsigned k = 0; k < shape.terms; ++k) {
    sum += a.at((row * shape.row_step + k) * shape.channels + channel) *
           b.at((k * shape.columns + column) * shape.channels + channel);
  }
  return sum;
}

TEST_CASE("every multiply mode is exact under every control word, and then wraps") {
  std::mt19937_64 random(3);
  Machine machine;
  machine.modes.saturation = Saturation::saturate;
  for (unsigned index = 0; index < multiply_mode_count; ++index) {
    const MultiplyMode& mode = multiply_modes[index];
    const unsigned bits = mode.accumulator_bits;
    // Each mode fills an accumulator, but for AIE2P's elem_16_2, which is AIE2's.
    const unsigned size = mode.architecture == 20 || mode.shape.outputs() == 16 ? 128 : 256;
    REQUIRE(mode.shape.outputs() * bits == 8 * size);

    for (unsigned flags = 0; flags < 2 * control::negate_second; ++flags) {
      INFO("mode ", index, ", flags ", flags);
      const unsigned word = index << control::mode_shift | flags;
      const Register a = random_register(random, size / 2, mode.a_bits / 8);
      const Register b = random_register(random, size / 2, (mode.b_bits + 7) / 8);
      const Register first = random_register(random, size, bits / 8);
      const Register second = random_register(random, size, bits / 8);
      const Ints x = elements(a, mode.a_bits, flags & control::a_signed);
      const Ints y = elements(b, mode.b_bits, flags & control::b_signed);
      const Ints p = elements(first, bits, true);
      const Ints q = elements(second, bits, true);

      const auto sums = [&](const Register& result, int products, int firsts, int seconds) {
        check_elements(result, bits, true, [&](unsigned i) {
          const int sign = flags & control::negate_product ? -products : products;
          const Int rest = accumulators(flags, firsts * p[i], seconds * q[i]);
          return wrapped(sign * product(mode.shape, x, y, i) + rest, bits, true);
        });
      };
      sums(machine.run(Opcode::mul, first, a, b, word), 1, 0, 0);
      sums(machine.run(Opcode::mac, first, a, b, first, word), 1, 1, 0);
      sums(machine.run(Opcode::addmac, first, a, b, first, second, word), 1, 1, 1);
      sums(machine.run(Opcode::add_acc, first, first, second, word), 0, 1, 1);
    }
  }
}

}  // namespace
}  // namespace tilesim::aie::integer_test
