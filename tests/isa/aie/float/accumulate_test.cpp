#include <bit>
#include <cmath>
#include <string>

#include "isa/aie/include/tilesim/float_controls.h"
#include "tests/isa/aie/float/bench.hpp"
#include "tests/isa/aie/float/oracle.hpp"
#include "tests/isa/aie/float/samples.hpp"

namespace tilesim::aie::floating {
namespace {

namespace oracle = float_oracle;
using namespace float_control;
using oracle::Half, oracle::Word, oracle::Words, oracle::Samples;
using Halves = std::vector<Half>;
using enum Architecture;
using enum Notice::Kind;

constexpr Word minus = 0x80000000;

/// None, one or two accumulators under random controls: the mul, mac and addmac rows of a family.
struct Form {
  Form(Samples& samples, unsigned lanes, int exponent)
      : count(samples.between(0, 2)), controls(samples.between(0, 15)) {
    for (Words* words : {&first, &second})
      *words = Samples::lanes<Word>(lanes, [&] { return samples.near_or_special(exponent, 12); });
  }

  template <class... Factors>
  Words call(Bench& bench, std::array<Opcode, 3> rows, const Factors&... factors) const {
    const unsigned lanes = first.size();
    if (count == 0) return bench.call<Word>(rows[count], lanes, factors..., controls);
    if (count == 1) return bench.call<Word>(rows[count], lanes, factors..., first, controls);
    return bench.call<Word>(rows[count], lanes, factors..., first, second, controls);
  }

  [[nodiscard]] Words accumulators(unsigned lane) const {
    Words words{controls & zero_first ? 0 : first[lane] ^ (controls & negate_first ? minus : 0),
                second[lane] ^ (controls & negate_second ? minus : 0)};
    words.resize(count);
    return words;
  }
  [[nodiscard]] Half with_sign(Half a) const { return controls & negate_product ? a ^ 0x8000 : a; }

  unsigned count, controls;
  Words first, second;
};

Halves halves(Samples& samples, unsigned count, int exponent) {
  return Samples::lanes<Half>(count, [&] { return samples.near_or_special(exponent, 6) >> 16; });
}

// By docs/lessons/inexact-add.md.
bool nearly_cancel(Word a, Word b) {
  const double x = std::bit_cast<float>(a), y = std::bit_cast<float>(b);
  const double larger = std::max(std::abs(x), std::abs(y));
  int exponent = 0;
  return std::abs(x + y) <= std::ldexp(larger, std::frexp(larger, &exponent) == 0.5 ? -8 : -16);
}

}  // namespace

TEST_SUITE_BEGIN("fast paths");

TEST_CASE("add, sub and neg agree with the oracle, and notice just the exact differences lost") {
  Samples samples(6);
  int noticed = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    Bench bench(architectures[trial % 2]);
    const int exponent = samples.between(-135, 135), spread = trial % 3 ? 1 : 15;
    Word a = samples.near_or_special(exponent, spread),
         b = samples.near_or_special(exponent, spread);
    if (trial % 5 < 2) {  // On either side of a power of two.
      const auto little = [&] { return samples.bits() >> samples.between(14, 31); };
      b = ((a & 0xFF800000) - little()) ^ minus;
      a = (a & 0xFF800000) + (trial % 5 == 0 ? 0 : little());
    }
    CAPTURE(a);
    CAPTURE(b);
    const Word sum = oracle::add(a, b);
    const bool lost = ((a ^ b) & minus) && (~sum & 0x7F800000) && a << 1 != 0 && b << 1 != 0 &&
                      oracle::misses_exact_sum(a, b, sum) && (sum << 1 == 0 || nearly_cancel(a, b));
    noticed += lost;
    REQUIRE(bench.call<Word>(Opcode::add_f, 1, a, b)[0] == sum);
    REQUIRE(bench.raised(inexact_add) == lost);
    REQUIRE(bench.call<Word>(Opcode::sub_f, 1, a, b ^ minus)[0] == sum);
    REQUIRE(bench.raised(inexact_add) == lost);
    REQUIRE(bench.call<Word>(Opcode::add_f_conf, 1, a ^ minus, b, negate_first)[0] == sum);
    REQUIRE(bench.call<Word>(Opcode::add_f_quiet, 1, a, b)[0] == sum);
    REQUIRE(!bench.raised(inexact_add));
    REQUIRE(bench.call<Word>(Opcode::sub_f_quiet, 1, a, b ^ minus)[0] == sum);
    REQUIRE(!bench.raised(inexact_add));
    REQUIRE(bench.call<Word>(Opcode::neg_f, 1, a)[0] == oracle::add(0, a ^ minus));
  }
  CHECK(noticed > 500);
}

TEST_CASE("the adder gives the words that xdna-emu reports from an AIE2 device") {
  Bench bench(aie2);
  CHECK(bench.call<Word>(Opcode::add_f, 1, 0x80520000, 0x807E0000)[0] == 0x80D00000);
  CHECK(bench.call<Word>(Opcode::add_f, 1, 0x7F800000, 0x7F840000)[0] == 0x7F800001);
  CHECK(bench.silent());
  CHECK(bench.call<Word>(Opcode::add_f, 1, 0x7F800000, 0xFFC60000)[0] / 0x10000 == 0xFF8C);
  CHECK(bench.raised(assumed_semantics));
}

TEST_CASE("elementwise multiplies agree with the oracle, with every bfloat16 as a factor") {
  Samples samples(7);
  Bench first(aie2), second(aie2p);
  for (unsigned start = 0; start < 0x10000; start += 32) {
    CAPTURE(start);
    Halves a(32);
    for (unsigned lane = 0; lane < 32; ++lane) a[lane] = start + lane;
    const int exponent = samples.between(-10, 10), product = exponent + (start >> 7 & 0xFF) - 127;
    const Halves b = halves(samples, 32, exponent);

    const Form pairs(samples, 16, product);
    const Words sums =
        pairs.call(first, {Opcode::mul_bf16, Opcode::mac_bf16, Opcode::addmac_bf16}, a, b);
    for (unsigned i = 0; i < 16; ++i) {
      const oracle::Products products{{pairs.with_sign(a[i]), b[i]},
                                      {pairs.with_sign(a[i + 16]), b[i + 16]}};
      REQUIRE(sums[i] == oracle::aie2_mac(products, pairs.accumulators(i)));
    }
    const Form singles(samples, 32, product);
    const Words words =
        singles.call(second, {Opcode::mul_bf16, Opcode::mac_bf16, Opcode::addmac_bf16}, a, b);
    for (unsigned i = 0; i < 32; ++i)
      REQUIRE(words[i] ==
              oracle::aie2p_mac(singles.with_sign(a[i]), b[i], singles.accumulators(i)));
  }
}

TEST_CASE("AIE2's matrix multiply agrees with the oracle") {
  Samples samples(8);
  Bench bench(aie2);
  for (int trial = 0; trial < 400; ++trial) {
    CAPTURE(trial);
    const int exponent = samples.between(-68, 68);
    const Halves a = halves(samples, 32, exponent), b = halves(samples, 32, exponent);
    const Form form(samples, 16, 2 * exponent);
    const Words words = form.call(
        bench, {Opcode::matrix_mul_bf16, Opcode::matrix_mac_bf16, Opcode::matrix_addmac_bf16}, a,
        b);
    for (unsigned lane = 0; lane < 16; ++lane) {
      oracle::Products products;
      for (unsigned k = 0; k < 8; ++k)
        products.emplace_back(form.with_sign(a[lane / 4 * 8 + k]), b[k * 4 + lane % 4]);
      REQUIRE(words[lane] == oracle::aie2_mac(products, form.accumulators(lane)));
    }
  }
}

TEST_CASE("AIE2P says that a sum is assumed only where an open rule decides it") {
  Bench bench(aie2p);
  const auto assumed = [&](Opcode row, auto... operands) {
    bench.call<Word>(row, 1, operands...);
    return bench.raised(assumed_semantics);
  };
  const Half one = 0x3F80, tiny = 0x0080, minus_half = 0xBF00;
  CHECK(!assumed(Opcode::add_f, 1.0F, 1e-40F));
  CHECK(assumed(Opcode::add_f, 2e-38F, 1e-38F));
  CHECK(assumed(Opcode::add_f, 1.0F, 0x7F800000));
  CHECK(assumed(Opcode::add_f, -0.0F, -0.0F));
  CHECK(!assumed(Opcode::sub_f, 1.0F, 1.0F));
  CHECK(assumed(Opcode::mul_bf16, tiny, minus_half, 0U));
  CHECK(!assumed(Opcode::mul_bf16, tiny, minus_half, quiet));
  CHECK(!assumed(Opcode::addmac_bf16, one, one, 2.0F, 3.0F, 0U));
  CHECK(!assumed(Opcode::addmac_bf16, one, one, 0.0F, 0.3F, 0U));
  CHECK(assumed(Opcode::addmac_bf16, one, one, 2.0F, 0.3F, 0U));
}

TEST_CASE("bfp16 conversion agrees with the oracle in every mode and at both block sizes") {
  Samples samples(9);
  Bench bench(aie2p);
  for (int trial = 0; trial < 600; ++trial) {
    CAPTURE(trial);
    const unsigned size = trial % 4 ? 8 : 16;
    const int exponent = samples.between(-110, 120);
    const Rounding mode =
        trial % 3 ? rounding_names[samples.between(0, 9)].second : Rounding::conv_even;
    Words words = Samples::lanes<Word>(64, [&] { return samples.near(exponent, trial % 7); });
    std::fill_n(words.begin(), samples.between(0, 20), 0);
    bench.choose(mode);
    const auto exponents = bench.call<std::uint8_t>(Opcode::to_bfp16_exponents, 8, words, size);
    const auto mantissas = bench.call<std::int8_t>(Opcode::to_bfp16, 64, words, size);
    REQUIRE(bench.silent() == (size == 8 && mode == Rounding::conv_even));
    for (unsigned first = 0; first < 64; first += size) {
      const oracle::Block block = oracle::to_block(std::span(words).subspan(first, size), mode);
      for (unsigned k = 0; k < size; ++k) {
        REQUIRE(exponents[(first + k) / 8] == block.exponent);
        REQUIRE(mantissas[first + k] == block.mantissas[k]);
      }
    }
  }
}

TEST_CASE("regrouping bfp16 by sixteens agrees with the oracle") {
  Samples samples(10);
  Bench bench(aie2p);
  bench.choose(Rounding::conv_even);
  const auto mantissas = Samples::lanes<std::int8_t>(64, [&] { return samples.bits(); });
  const auto exponents = Samples::lanes<std::uint8_t>(8, [&] { return samples.between(120, 125); });
  Words words;
  for (unsigned lane = 0; lane < 64; ++lane)
    words.push_back(oracle::from_integer(mantissas[lane], 133 - exponents[lane / 8]));
  const auto regrouped = bench.call<std::int8_t>(Opcode::regroup_bfp16, 64, mantissas, exponents);
  const auto shared =
      bench.call<std::uint8_t>(Opcode::regroup_bfp16_exponents, 8, mantissas, exponents);
  for (unsigned lane = 0; lane < 64; ++lane) {
    const auto block =
        oracle::to_block(std::span(words).subspan(lane / 16 * 16, 16), Rounding::conv_even);
    CHECK(regrouped[lane] == block.mantissas[lane % 16]);
    CHECK(shared[lane / 8] == block.exponent);
  }
}

TEST_CASE("bfp16 multiplies agree with the oracle at both shapes") {
  Samples samples(11);
  Bench bench(aie2p);
  for (int trial = 0; trial < 100; ++trial) {
    CAPTURE(trial);
    const unsigned columns = trial % 2 ? 8 : 16;
    const int exponent = samples.between(-66, 66);
    const auto mantissa = [&] { return samples.bits(); };
    const auto field = [&] { return 127 + exponent + samples.between(-4, 4); };
    const auto a = Samples::lanes<std::int8_t>(64, mantissa),
               b = Samples::lanes<std::int8_t>(8 * columns, mantissa);
    const auto a_fields = Samples::lanes<std::uint8_t>(8, field),
               b_fields = Samples::lanes<std::uint8_t>(columns, field);
    const Form form(samples, 64, 2 * exponent);
    const Words words =
        form.call(bench, {Opcode::mul_bfp16, Opcode::mac_bfp16, Opcode::addmac_bfp16}, a, a_fields,
                  b, b_fields);
    for (unsigned lane = 0; lane < 64; ++lane) {
      const unsigned row = lane / columns, column = lane % columns;
      oracle::Block left{a_fields[row], {}}, right{b_fields[column], {}};
      for (unsigned k = 0; k < 8; ++k) {
        left.mantissas.push_back(a[8 * row + k] * (form.controls & negate_product ? -1 : 1));
        right.mantissas.push_back(b[8 * column + k]);
      }
      REQUIRE(words[lane] == oracle::block_mac(left, right, form.accumulators(lane)));
    }
  }
}

TEST_SUITE_END();

}  // namespace tilesim::aie::floating
