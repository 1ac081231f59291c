#include <bit>
#include <cmath>

#include "tests/isa/aie/float/bench.hpp"
#include "tests/isa/aie/float/oracle.hpp"
#include "tests/isa/aie/float/samples.hpp"

namespace tilesim::aie::floating {

namespace oracle = float_oracle;
using oracle::Half, oracle::Word, oracle::Samples;
using enum Architecture;
using enum Notice::Kind;

TEST_SUITE_BEGIN("fast paths");

TEST_CASE("narrowing agrees with the oracle just past every bfloat16") {
  Samples samples(1);
  Bench first(aie2), second(aie2p);
  for (Word top = 0; top < 0x10000; ++top) {
    if (!std::isfinite(value_of(top))) continue;
    const Word rests[] = {0, 1, 0x7FFF, 0x8000, 0x8000, 0x8001, 0xFFFF, samples.bits() >> 16};
    const Word word = top << 16 | rests[samples.between(0, 7)];
    const Rounding mode = rounding_names[samples.between(0, 9)].second;
    first.choose(mode);
    second.choose(mode);
    const Half expected = oracle::narrow(word, mode);
    const bool flushes = (top & 0x7F80) == 0 && (expected & 0x7FFF) != 0;
    CAPTURE(word);
    REQUIRE(first.call<Half>(Opcode::to_bf16, 1, word)[0] == expected);
    REQUIRE(first.silent());
    REQUIRE(first.call<Half>(Opcode::to_bf16_limb, 1, word)[0] == expected);
    REQUIRE(second.call<Half>(Opcode::to_bf16, 1, word)[0] == (flushes ? top & 0x8000 : expected));
    REQUIRE(second.raised(subnormal_conversion) == flushes);
    REQUIRE(second.raised(assumed_semantics) == flushes);
  }
}

TEST_CASE("default rounding is noticed only where a used lane is narrowed inexactly, unasked") {
  const oracle::Words exact_then_not{0x3F800000, 0x3F800001};
  for (const Architecture architecture : architectures) {
    Bench bench(architecture);
    bench.call<Half>(Opcode::to_bf16, 2, exact_then_not);
    CHECK(bench.raised(default_rounding));
    bench.call<Half>(Opcode::to_bf16_limb, 2, exact_then_not);
    CHECK(bench.silent());
    bench.context.live_lanes.reset(1);
    bench.call<Half>(Opcode::to_bf16, 2, exact_then_not);
    CHECK(bench.silent());
    bench.context.live_lanes.set(1);
    bench.choose(Rounding::floor);
    bench.call<Half>(Opcode::to_bf16, 2, exact_then_not);
    CHECK(bench.silent());
  }
}

TEST_CASE("widening and flooring agree with the oracle on every bfloat16") {
  Samples samples(2);
  Bench bench(aie2);
  for (Word half = 0; half < 0x10000; ++half) {
    CAPTURE(half);
    const int shift = samples.between(-32, 31);
    REQUIRE(bench.call<int>(Opcode::floor_bf16, 1, half, shift)[0] ==
            oracle::to_integer(half << 16, shift, Rounding::floor));
    if (std::isfinite(value_of(half)))
      REQUIRE(bench.call<Word>(Opcode::from_bf16, 1, half)[0] == oracle::widen(half));
  }
}

TEST_CASE("fix2float and float2fix agree with the oracle, and say when they had to round") {
  Samples samples(3);
  Bench bench(aie2p);
  for (int trial = 0; trial < 5000; ++trial) {
    const int shift = samples.between(-32, 31);
    const int n = static_cast<int>(samples.bits()) >> samples.between(0, 31);
    const Word x = samples.near_or_special(15 - shift, 20);
    CAPTURE(trial);
    const Word converted = bench.call<Word>(Opcode::fix_to_float, 1, n, shift)[0];
    REQUIRE(converted == oracle::from_integer(n, shift));
    REQUIRE(bench.silent() == (std::ldexp(double{std::bit_cast<float>(converted)}, shift) == n));
    const int fixed = bench.call<int>(Opcode::float_to_fix, 1, x, shift)[0];
    REQUIRE(fixed == oracle::to_integer(x, shift, Rounding::conv_even));
    REQUIRE(bench.silent() == (std::ldexp(double{std::bit_cast<float>(x)}, shift) == fixed));
  }
}

TEST_SUITE_END();

}  // namespace tilesim::aie::floating
