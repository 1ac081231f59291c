#include <bit>
#include <cmath>

#include "machine.hpp"

namespace tilesim::aie::integer_test {
namespace {

/// Every bf16 is exact as a double. -0 becomes a number between zero and the first negative one.
double value_of(std::uint16_t bits) {
  return bits == 0x8000 ? -1e-300 : std::bit_cast<float>(std::uint32_t{bits} << 16);
}

TEST_CASE("bf16 comparisons order every input as a number, but put -0 below +0") {
  Machine machine;
  for (const std::uint16_t partner :
       {0x0000, 0x8000, 0x0001, 0x8001, 0x3F80, 0xBF81, 0x7F7F, 0x7F80, 0xFF80, 0x7F81, 0xFFC0}) {
    unsigned wrong = 0;
    for (unsigned first = 0; first < 65536; first += 32) {
      Register a = shaped(64, 2);
      Register b = a;
      const bool swapped = partner % 2;
      for (unsigned i = 0; i < 32; ++i) {
        (swapped ? b : a).set<std::uint16_t>(i, first + i);
        (swapped ? a : b).set(i, partner);
      }
      const auto mask = [&](Opcode row) {
        return std::bitset<32>(machine.run(row, word_shape, a, b).get<std::uint32_t>(0));
      };
      const auto less = mask(Opcode::lt_bf16);
      const auto at_least = mask(Opcode::ge_bf16);
      wrong += less != mask(Opcode::lt_bf16_too) || at_least != mask(Opcode::ge_bf16_too);
      const Register low = machine.run(Opcode::min_bf16, a, a, b);
      const Register high = machine.run(Opcode::max_bf16, a, a, b);

      bool any_nan = false;
      for (unsigned i = 0; i < 32; ++i) {
        const auto x = a.get<std::uint16_t>(i);
        const auto y = b.get<std::uint16_t>(i);
        any_nan |= std::isunordered(value_of(x), value_of(y));
        wrong += less[i] != (value_of(x) < value_of(y));
        wrong += at_least[i] != (value_of(x) >= value_of(y));
        wrong += low.get<std::uint16_t>(i) != (value_of(y) < value_of(x) ? y : x);
        wrong += high.get<std::uint16_t>(i) != (value_of(y) > value_of(x) ? y : x);
      }
      wrong += machine.assumed() != any_nan;
    }
    CAPTURE(partner);
    CHECK(wrong == 0);
  }
}

TEST_CASE("a NaN is an assumption where it was not measured, and not in padding") {
  Register a = shaped(64, 2);
  a.set<std::uint16_t>(20, 0x7FC0);
  for (const Architecture architecture : architectures) {
    Machine machine(architecture);
    machine.run(Opcode::lt_bf16, word_shape, a, a);
    CHECK(machine.assumed() == (architecture == Architecture::aie2p));
    machine.run(Opcode::max_bf16, a, a, a);
    CHECK(machine.assumed() == (architecture == Architecture::aie2p));
    machine.live_lanes = 0xFFFF;
    machine.run(Opcode::max_bf16, a, a, a);
    CHECK_FALSE(machine.assumed());
  }
}

}  // namespace
}  // namespace tilesim::aie::integer_test
