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

TEST_CASE("exp2 agrees with the oracle on every bfloat16, whatever bits lie below it") {
  Samples samples(4);
  Bench bench(aie2p);
  double overshoot = 0;
  for (Word half = 0; half < 0x10000; ++half) {
    CAPTURE(half);
    const double t = value_of(half);
    const Half result =
        bench.call<Half>(Opcode::exp2_bf16, 1, half << 16 | samples.bits() >> 16)[0];
    REQUIRE(bench.raised(approximate_function));
    REQUIRE(bench.raised(assumed_semantics) == !std::isfinite(t));
    if (std::isfinite(t)) REQUIRE(result == oracle::exp2(half));
    if (t > -126 && t < 128) overshoot = std::max(overshoot, value_of(result) / std::exp2(t) - 1);
  }
  CHECK(std::round(overshoot * 10000) == 615);
}

TEST_CASE("exp2 gives the words that were reported from devices") {
  Bench bench(aie2p);
  const std::vector arguments{0.0F, -0.0F, -1.0F, 3.0F, -126.0F, -134.0F};
  CHECK(bench.call<Half>(Opcode::exp2_bf16, 6, arguments) ==
        std::vector<Half>{0x3F80, 0x3F7F, 0x3EFF, 0x4100, 0x007F, 0});
}

// The bounds are those of mlir-aie's python/iron/kernels/activation.py, as measured.
TEST_CASE("tanh meets every published constraint on every bfloat16") {
  Bench bench(aie2p);
  double previous = 0;
  for (Word half = 0; half <= 0x7F80; ++half) {
    CAPTURE(half);
    const double x = value_of(half);
    const auto both =
        bench.call<Half>(Opcode::tanh_bf16, 2, std::vector{half << 16, (half | 0x8000) << 16});
    const double y = value_of(both[0]);
    REQUIRE(both[1] == (both[0] | 0x8000));
    REQUIRE(bench.raised(approximate_function));
    REQUIRE(bench.raised(assumed_semantics) == (x > 0.5 && x < 3));
    REQUIRE(y >= previous);
    previous = y;

    constexpr double ulp = 1.0 / 256;
    const double error = std::abs(y - std::tanh(x));
    const double ramp = (0.5 - std::tanh(0.5)) * std::max(0.8 - x, 0.0) / 0.3;
    if (x <= 0.5)
      REQUIRE(y == x);
    else if (x >= 3)
      REQUIRE(y == 1);
    else if (x == 1)
      REQUIRE(std::round(error / ulp * 100) == 403);
    else if (x > 1 && x < 1.25)
      REQUIRE(error <= 4.03 * ulp);
    else
      REQUIRE(error <= std::min(ramp + 1.9 * ulp, 0.0379));
    if (x < 3) REQUIRE(bench.call<Half>(Opcode::tanh_bf16, 1, half << 16 | 0xFFFF)[0] == both[0]);
  }
}

TEST_CASE("inv, invsqrt and sqrt round to nearest") {
  Samples samples(5);
  Bench bench(aie2p);
  for (int trial = 0; trial < 5000; ++trial) {
    const Word x = samples.near(0, 126), size = x & 0x7FFFFFFF;
    CAPTURE(x);
    REQUIRE(oracle::is_nearest_reciprocal(x, bench.call<Word>(Opcode::inv_f, 1, x)[0]));
    REQUIRE(oracle::is_nearest_root(size, bench.call<Word>(Opcode::sqrt_f, 1, size)[0]));
    REQUIRE(
        oracle::is_nearest_reciprocal_root(size, bench.call<Word>(Opcode::invsqrt_f, 1, size)[0]));
  }
}

TEST_CASE("inv, invsqrt and sqrt are assumptions unless they are exact") {
  Bench bench(aie2p);
  for (const Opcode row : {Opcode::inv_f, Opcode::invsqrt_f, Opcode::sqrt_f}) {
    for (const float x : {0.25F, 4.0F, 3.0F, 0.0F, INFINITY, NAN}) {
      bench.call<float>(row, 1, x);
      CHECK(bench.silent() == (x == 0.25 || x == 4));
    }
  }
  CHECK(bench.call<float>(Opcode::inv_f, 1, -0.0F)[0] == -INFINITY);
  CHECK(bench.call<float>(Opcode::invsqrt_f, 1, INFINITY)[0] == 0);
  CHECK(std::isnan(bench.call<float>(Opcode::sqrt_f, 1, -1.0F)[0]));
}

}  // namespace tilesim::aie::floating
