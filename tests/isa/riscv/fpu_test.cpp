// Once NX is set, the FPU may use the host's arithmetic. The matrix unit's oracle has the same
// rules.
#include "isa/riscv/fpu.hpp"

#include <doctest/doctest.h>

#include <ostream>

#include "tests/isa/ame/oracle.hpp"

namespace tilesim::ame_test {
namespace {

using riscv::fpu::Fpu;

template <class Word>
void check_operations(Type type, Word a, Word b, Word c) {
  const auto check = [&](std::string_view stem, auto operation) {
    const Result exact = oracle::formula(stem)({{type, a}, {type, b}, {type, c}});
    for (const unsigned old_flags : {0U, nx}) {
      Fpu fpu;
      fpu.flags = old_flags;
      const Word word = operation(fpu);
      INFO(stem, " of ", hex({a, b, c}), " after flags ", old_flags);
      REQUIRE(hex({word, fpu.flags}) == hex({exact.bits, exact.flags | old_flags}));
    }
  };
  check("madd", [=](Fpu& fpu) { return fpu.add(a, b); });
  check("mmul", [=](Fpu& fpu) { return fpu.multiply(a, b); });
  check("mmulacc", [=](Fpu& fpu) { return fpu.multiply_add(a, b, c); });
  check("divide", [=](Fpu& fpu) { return fpu.divide(a, b); });
}

template <class Word>
void check_format(Type type) {
  using riscv::fpu::negate;
  const Elements corners = float_corners(type);
  for (const Word a : corners) {
    for (const Word b : corners) {
      for (const Word c : corners) {
        check_operations(type, a, b, c);
        check_operations(type, negate(a), b, c);
      }
    }
  }
  Samples samples(21);
  for (int round = 0; round < 5000; ++round) {
    const Elements operands = samples.elements(type, 3);
    check_operations<Word>(type, operands[0], operands[1], operands[2]);
  }
}

TEST_CASE("fpu: words and flags are the oracle's, with the host's arithmetic and without" *
          doctest::test_suite("fast paths")) {
  check_format<std::uint32_t>(fp32);
  check_format<std::uint64_t>(fp64);
}

}  // namespace
}  // namespace tilesim::ame_test
