// One lane at a time against the oracle, so that no lane's flags can hide another's.
#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "isa/ame/semantics/lanes.hpp"
#include "tests/isa/ame/oracle.hpp"

namespace tilesim::ame_test {
namespace {

namespace lanes = ame::semantics::lanes;
using ame::Datatype;
using ame::semantics::LaneOperation;

struct Operation {
  std::string_view stem;
  const LaneOperation& lane;
};

const Operation binary[] = {
    {"madd", lanes::add},       {"msub", lanes::sub},   {"mmul", lanes::mul},
    {"mmulneg", lanes::mulneg}, {"mmean", lanes::mean}, {"mhdiff", lanes::hdiff},
    {"mmax", lanes::max},       {"mmin", lanes::min},   {"mabsdiff", lanes::absdiff}};
const Operation fused[] = {{"mmulacc", lanes::mulacc},
                           {"mmulaccneg", lanes::mulaccneg},
                           {"mmuladd", lanes::muladd},
                           {"mmulsub", lanes::mulsub}};
const Operation scalings[] = {{"mldexp", lanes::ldexp},
                              {"mrdexp", lanes::rdexp},
                              {"mldexpacc", lanes::ldexpacc},
                              {"mrdexpacc", lanes::rdexpacc}};
const Operation comparisons[] = {{"mcmpge", lanes::cmpge}, {"mcmplt", lanes::cmplt}};
const Operation conversions[] = {{"mconv", lanes::convert}, {"mabs", lanes::abs}};
const Operation of_one_float[] = {
    {"mfrintm", lanes::frint<ame::ieee::Mode::down>},
    {"mfrintn", lanes::frint<ame::ieee::Mode::nearest_even>},
    {"mfrintp", lanes::frint<ame::ieee::Mode::up>},
    {"mfrintz", lanes::frint<ame::ieee::Mode::toward_zero>},
    {"mrec", lanes::function<ame::functions::reciprocal>},
    {"msqrt", lanes::function<ame::functions::square_root>},
    {"mrsqrt", lanes::function<ame::functions::reciprocal_square_root>}};
const Operation transcendental[] = {{"mexp2", lanes::function<ame::functions::exp2>},
                                    {"mlog2", lanes::function<ame::functions::log2>},
                                    {"msin", lanes::function<ame::functions::sin>},
                                    {"mcos", lanes::function<ame::functions::cos>},
                                    {"mtanh", lanes::function<ame::functions::tanh>}};

/// An operation on given types.
class Subject {
 public:
  Subject(const Operation& operation, Type d, Type a, Type b)
      : operation_(operation),
        d_(*Datatype::from(d)),
        a_(*Datatype::from(a)),
        b_(*Datatype::from(b)) {}

  [[nodiscard]] Result compute(Bits a, Bits b = 0, Bits d = 0) const {
    ame::Accrued accrued;
    const ame::Arithmetic arithmetic(d_, a_.is_float() || b_.is_float(), accrued);
    const Bits bits = operation_.lane.compute({{a_, a}, {b_, b}, {d_, d}, arithmetic});
    return {bits & ones(d_.bits()), accrued.float_flags | accrued.saturated * sat};
  }

  [[nodiscard]] Result expected(Bits a, Bits b, Bits d) const {
    return oracle::formula(operation_.stem)(
        {{a_.descriptor(), a}, {b_.descriptor(), b}, {d_.descriptor(), d}});
  }

  void expect(const Result& wanted, Bits a, Bits b = 0, Bits d = 0) const {
    const Result got = compute(a, b, d);
    if (got != wanted)
      FAIL(std::string(operation_.stem), " of types a, b, d ",
           hex({a_.descriptor(), b_.descriptor(), d_.descriptor()}), " on ", hex({a, b, d}),
           " gave bits, flags ", hex({got.bits, got.flags}), ", not ",
           hex({wanted.bits, wanted.flags}));
  }

  void check(Bits a, Bits b = 0, Bits d = 0) const { expect(expected(a, b, d), a, b, d); }

  void check_every_pair() const {
    for (unsigned a = 0; a < 1U << a_.bits(); ++a)
      for (unsigned b = 0; b < 1U << b_.bits(); ++b) check(a, b);
  }

 private:
  const Operation& operation_;
  Datatype d_, a_, b_;
};

void check_transcendental(const Operation& function, Type from, Type to, Bits argument) {
  const auto [smaller, larger] = oracle::bounds(function.stem, {from, argument}, to);
  const Subject subject(function, to, from, from);
  if (subject.compute(argument) != smaller) subject.expect(larger, argument);
}

TEST_CASE("ame arithmetic: every pair of 8-bit floats, in every rounding mode") {
  for (const Type format : {e4m3, e5m2}) {
    for (const Type rounding : float_roundings)
      for (const Operation& operation : binary)
        Subject(operation, format | rounding, format, format).check_every_pair();
    for (const Operation& operation : comparisons)
      Subject(operation, int_of(8), format, format).check_every_pair();
  }
}

TEST_CASE("ame arithmetic: every multiply-add of three 8-bit floats, in every rounding mode") {
  for (const Type format : {e4m3, e5m2}) {
    // FP64 holds each product exactly. The oracle is asked once for all pairs that share one.
    std::map<std::pair<Bits, unsigned>, std::vector<unsigned>> pairs_by_product;
    for (unsigned pair = 0; pair < 1 << 16; ++pair) {
      const Result product =
          oracle::formula("mmul")({{format, pair >> 8}, {format, pair & 255}, {fp64, 0}});
      pairs_by_product[{product.bits, product.flags}].push_back(pair);
    }
    for (const Type rounding : float_roundings) {
      const Subject subject(fused[0], format | rounding, format, format);
      for (const auto& [product, pairs] : pairs_by_product) {
        for (unsigned addend = 0; addend < 256; ++addend) {
          const Result wanted = subject.expected(pairs[0] >> 8, pairs[0] & 255, addend);
          for (const unsigned pair : pairs) subject.expect(wanted, pair >> 8, pair & 255, addend);
        }
      }
    }
  }
}

TEST_CASE("ame arithmetic: every 8-bit float by every 8-bit power of two") {
  for (const Type format : {e4m3, e5m2})
    for (const Type rounding : float_roundings)
      for (const Operation& operation : std::span(scalings).first(2))
        Subject(operation, format | rounding, format, int_of(8)).check_every_pair();
}

TEST_CASE("ame arithmetic: every 8-bit float and integer, to every datatype") {
  for (const Type from : {e4m3, e5m2, int_of(8), uint_of(8)}) {
    for (const Type to : standard_types()) {
      for (unsigned bits = 0; bits < 256; ++bits) {
        for (const Operation& operation : conversions)
          Subject(operation, to, from, from).check(bits);
        if (!is_float(from) || !is_float(to)) continue;
        for (const Operation& operation : of_one_float)
          Subject(operation, to, from, from).check(bits);
      }
    }
  }
}

TEST_CASE("ame arithmetic: every 16-bit float, to the 8-bit formats") {
  for (const Type from : {fp16, bf16}) {
    for (const Type to : {e4m3, e5m2}) {
      for (const Type rounding : float_roundings) {
        const Subject subject(conversions[0], to | rounding, from, from);
        for (unsigned bits = 0; bits < 1 << 16; ++bits) subject.check(bits);
      }
    }
  }
}

TEST_CASE("ame arithmetic: every pair of 4-bit integers, to every 4-bit integer type") {
  for (Type properties = 0; properties < 16; ++properties)
    for (const Type a : {int_of(4), uint_of(4)})
      for (const Type b : {int_of(4), uint_of(4)})
        for (const Operation& operation : binary)
          Subject(operation, properties << 27 | 4, a, b).check_every_pair();
}

TEST_CASE("ame arithmetic: seeded corners, in any mix of datatypes") {
  Samples samples(1);
  const auto check = [&](const Operation& operation, Type d, Type a, Type b) {
    Subject(operation, d, a, b).check(samples.element(a), samples.element(b), samples.element(d));
  };
  for (int round = 0; round < 30000; ++round) {
    const Type d = samples.type();
    const Type a = round % 2 ? d : samples.type(), b = round % 2 ? d : samples.type();
    for (const Operation& operation : binary) check(operation, d, a, b);
    for (const Operation& operation : fused) check(operation, d, a, b);
    for (const Operation& operation : conversions) check(operation, d, a, a);
    for (const Operation& operation : scalings) check(operation, d, a, samples.integer_type());
    for (const Operation& operation : comparisons) check(operation, samples.integer_type(), a, b);
    if (is_float(d) && is_float(a))
      for (const Operation& operation : of_one_float) check(operation, d, a, a);
  }
}

TEST_CASE("ame arithmetic: a multiply-add that nearly cancels keeps its last bits") {
  Samples samples(2);
  for (int round = 0; round < 30000; ++round) {
    const Type d = samples.type(), a = samples.type(), b = samples.type();
    const Bits x = samples.element(a), y = samples.element(b);
    const Bits product = Subject(binary[2], d, a, b).expected(x, y, 0).bits;
    Subject(fused[1], d, a, b).check(x, y, (product + samples.below(3) - 1) & ones(bits_of(d)));
  }
}

TEST_CASE("ame arithmetic: math functions are rounded once from 60 correct bits") {
  Samples samples(3);
  for (const Operation& function : transcendental) {
    for (const Type format : {e4m3, e5m2})
      for (unsigned bits = 0; bits < 256; ++bits)
        for (const Type rounding : float_roundings)
          check_transcendental(function, format, format | rounding, bits);
    for (int round = 0; round < 1500; ++round) {
      const Type from = samples.float_type();
      const Bits argument = bits_of(from) < 64
                                ? samples.element(from)
                                : samples.floats_near(from, samples.below(80) - 10, 1)[0];
      check_transcendental(function, from, round % 2 ? fp64 : samples.float_type(), argument);
    }
  }
}

TEST_CASE("ame arithmetic: a math function near its limit rounds from the correct side") {
  const auto& [exp2, log2, sin, cos, tanh] = transcendental;
  constexpr Bits one = 0x3F800000, tiny = 0x0D800000, hundred = 0x42C80000, minus = 0x80000000;
  const auto on = [](const Operation& function, Type rounding) {
    return Subject(function, fp32 | rounding, fp32, fp32);
  };
  on(tanh, rtz).expect({one - 1, nx}, hundred);
  on(tanh, rup).expect({one, nx}, hundred);
  on(tanh, rtz).expect({tiny - 1, nx}, tiny);
  on(sin, rtz).expect({tiny - 1, nx}, tiny);
  on(cos, rdn).expect({one - 1, nx}, tiny);
  on(exp2, rup).expect({one + 1, nx}, tiny);
  on(exp2, rdn).expect({one - 1, nx}, minus | tiny);
  on(log2, rup).expect({minus | hundred, 0}, tiny);
}

TEST_CASE("ame arithmetic: the choices that the specification leaves open") {
  const auto convert = [](Type from, Type to) { return Subject(conversions[0], to, from, from); };
  constexpr Bits infinity = 0x7F800000, nan = 0x7FC00000, three_hundred = 0x43960000;
  convert(fp32, e4m3).expect({0x7E, of | nx}, infinity);
  convert(fp32, e4m3).expect({0x7F, 0}, nan);
  convert(fp32, e4m3).expect({0x7E, nx}, 0x43E80000);  // 464, a tie between 448 and the NaN's place
  convert(fp32, e5m2).expect({0x7E, 0}, nan);
  convert(e5m2, fp32).expect({nan, 0}, 0x7D);
  convert(fp32, e5m2 | rtz).expect({0x7B, of | nx}, 0x7F000000);
  convert(fp32, fp16 | rno).expect({0x7BFF, of | nx}, 0x7F000000);
  convert(fp32, bf16 | rno).expect({0x3F81, nx}, 0x3F800001);

  convert(fp32, int_of(8)).expect({300 - 256, nv}, three_hundred);
  convert(fp32, int_of(8) | saturating).expect({127, nv | sat}, three_hundred);
  convert(fp32, int_of(8) | saturating).expect({127, nv}, nan);
  convert(fp32, int_of(8)).expect({0x80, nv}, 0xFF800000);

  constexpr Bits minus_two_and_a_half = 0xC0200000;
  convert(fp32, int_of(8) | integer_rnu).expect({0xFE, nx}, minus_two_and_a_half);
  convert(fp32, int_of(8) | integer_rne).expect({0xFE, nx}, minus_two_and_a_half);
  convert(fp32, int_of(8) | integer_rdn).expect({0xFD, nx}, minus_two_and_a_half);
  convert(fp32, int_of(8) | integer_rod).expect({0xFD, nx}, minus_two_and_a_half);

  Subject(fused[0], fp32, fp32, fp32).expect({nan, nv}, 0, infinity, nan);
  Subject(comparisons[0], int_of(8), fp32, fp32).expect({0, 0}, nan, nan);
  Subject(comparisons[0], int_of(8), fp32, fp32).expect({0, nv}, infinity + 1, 0);
}

}  // namespace
}  // namespace tilesim::ame_test
