// The operations as the hart's F and D extensions compose them, against the matrix unit's oracle.
#include "isa/numeric/ieee.hpp"

#include <doctest/doctest.h>

#include "tests/isa/ame/oracle.hpp"

namespace tilesim::ame_test {
namespace {

namespace ieee = numeric::ieee;
using ieee::Environment;
using ieee::Real;

constexpr ieee::Format formats[] = {ieee::e4m3,     ieee::e5m2,     ieee::binary16,
                                    ieee::bfloat16, ieee::binary32, ieee::binary64};

struct Operation {
  std::string_view formula;
  Real (*compute)(const Real& a, const Real& b, const Real& c, Environment&);
};

using In = const Real&;

constexpr Operation division{"divide",
                             [](In a, In b, In, Environment& e) { return quotient(a, b, e); }};
constexpr Operation operations[] = {
    {"madd", [](In a, In b, In, Environment& e) { return sum(a, b, e.mode); }},
    {"mmul", [](In a, In b, In, Environment&) { return product(a, b); }},
    {"mmulacc", [](In a, In b, In c, Environment& e) { return sum(product(a, b), c, e.mode); }},
    {"msqrt", [](In a, In, In, Environment&) { return square_root(a); }},
    division};

/// `format` indexes `formats`, and `mode` has the code of `frm`.
void check(const Operation& operation, unsigned format, unsigned mode, Bits a, Bits b, Bits c) {
  const ieee::Format f = formats[format];
  const Type type = float_formats[format] | float_roundings[mode];
  Environment environment{static_cast<ieee::Mode>(mode)};
  const Bits bits = pack(
      f, operation.compute(unpack(f, a), unpack(f, b), unpack(f, c), environment), environment);
  const Result wanted = oracle::formula(operation.formula)({{type, a}, {type, b}, {type, c}});
  if (Result{bits, environment.flags} != wanted)
    FAIL(std::string(operation.formula), " of type ", hex(type), " on ", hex({a, b, c}),
         " gave bits, flags ", hex({bits, environment.flags}), ", not ",
         hex({wanted.bits, wanted.flags}));
}

TEST_CASE("ieee: every quotient of 8-bit floats, in every rounding mode") {
  for (unsigned format = 0; format < 2; ++format)
    for (unsigned mode = 0; mode < 6; ++mode)
      for (unsigned pair = 0; pair < 1 << 16; ++pair)
        check(division, format, mode, pair >> 8, pair & 255, 0);
}

TEST_CASE("ieee: seeded corners of each operation, format and rounding mode") {
  Samples samples(4);
  for (unsigned round = 0; round < 72000; ++round) {
    const unsigned format = round % 6;
    const Elements x = samples.elements(float_formats[format], 3);
    for (const Operation& operation : operations)
      check(operation, format, round / 6 % 6, x[0], x[1], x[2]);
  }
}

TEST_CASE("ieee: a conversion to an integer clamps, as FCVT does") {
  constexpr std::pair<ieee::Mode, Type> modes[] = {{ieee::Mode::nearest_even, integer_rne},
                                                   {ieee::Mode::down, integer_rdn},
                                                   {ieee::Mode::nearest_up, integer_rnu},
                                                   {ieee::Mode::odd, integer_rod}};
  Samples samples(5);
  for (unsigned round = 0; round < 48000; ++round) {
    const unsigned format = round % 6, bits = 4 << samples.below(6);
    const auto [mode, rounding] = modes[samples.below(4)];
    const bool is_signed = samples.below(2);
    const Type from = float_formats[format];
    const Bits x = samples.below(2) ? samples.element(from) : samples.floats_near(from, bits, 1)[0];

    Environment environment{mode};
    const Bits got = to_integer(unpack(formats[format], x), bits, is_signed, environment);
    const Result wanted = oracle::convert(
        {from, x}, (is_signed ? int_of(bits) : uint_of(bits)) | rounding | saturating);
    REQUIRE(hex({x, got & ones(bits), environment.flags}) ==
            hex({x, wanted.bits, wanted.flags & ~sat}));
  }
}

}  // namespace
}  // namespace tilesim::ame_test
