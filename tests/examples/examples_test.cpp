#include <doctest/doctest.h>

#include <Eigen/Core>
#include <bit>
#include <random>

#include "tests/support/guest.hpp"

namespace tilesim::test {
namespace {

using Eigen::ArrayXd;
using Eigen::MatrixXd;

// Runs `check` on the example as built for each target. A sound example raises nothing, unless
// its words rest on an assumed rule.
template <class Check>
void on_both_targets(const char* file, const Check& check) {
  for (const Architecture target : aie::architectures) {
    CAPTURE(name(target));
    const Guest guest(BuildRequest{{{source_dir() / "examples" / file}}, target});
    CHECK(guest.kernel.warnings() == "");
    check(target, [&](std::vector<Argument> arguments, bool assumes = false) {
      Outcome outcome = guest.call(std::move(arguments));
      CHECK(outcome.ids() == (assumes ? "assumed-semantics" : ""));
      return outcome;
    });
  }
}

MatrixXd random_integers(int rows, int columns, int least, int most, unsigned seed) {
  std::mt19937 generator(seed);
  std::uniform_int_distribution values(least, most);
  return MatrixXd::NullaryExpr(rows, columns, [&] { return values(generator); });
}

std::vector<double> in_blocks(const MatrixXd& matrix, int rows, int columns) {
  std::vector<double> values;
  for (int top = 0; top < matrix.rows(); top += rows) {
    for (int left = 0; left < matrix.cols(); left += columns) {
      for (int at = 0; at < rows * columns; ++at) {
        values.push_back(matrix(top + at / columns, left + at % columns));
      }
    }
  }
  return values;
}

std::vector<double> row_major(const MatrixXd& matrix) { return in_blocks(matrix, 1, 1); }

template <class Word>
std::vector<Word> as(const std::vector<double>& values) {
  return {values.begin(), values.end()};
}

// The values must be exact in bfloat16.
std::vector<std::uint16_t> as_bf16(const std::vector<double>& values) {
  std::vector<std::uint16_t> words;
  words.reserve(values.size());
  for (const float value : as<float>(values))
    words.push_back(std::bit_cast<std::uint32_t>(value) >> 16);
  return words;
}

template <class Value>
ArrayXd array(const std::vector<Value>& values) {
  return Eigen::Array<Value, Eigen::Dynamic, 1>::Map(values.data(), values.size())
      .template cast<double>();
}

}  // namespace

TEST_CASE("the int8 matmul example is exact") {
  const MatrixXd a = random_integers(64, 64, -128, 127, 1);
  const MatrixXd b = random_integers(64, 64, -128, 127, 2);
  on_both_targets("matmul_int8.cc", [&](Architecture target, const auto& call) {
    const int rows = target == Architecture::aie2 ? 4 : 8;
    const Outcome outcome =
        call({in(as<std::int8_t>(in_blocks(a, rows, 8))), in(as<std::int8_t>(in_blocks(b, 8, 8))),
              out<std::int32_t>(64 * 64)});
    CHECK(outcome.words<std::int32_t>(2) == as<std::int32_t>(in_blocks(a * b, rows, 8)));
  });
}

TEST_CASE("the bf16 matmul example is within its adder's bound") {
  const auto spread = [](int rows, int columns, unsigned seed) -> MatrixXd {
    return random_integers(rows, columns, -255, 255, seed).array() *
           Eigen::pow(2.0, random_integers(rows, columns, -8, 8, seed + 1).array());
  };
  const MatrixXd a = spread(32, 64, 1);
  const MatrixXd b = spread(64, 32, 3);
  // Each of 64 steps snaps a product and the sum so far, and rounds: under 2^-22 of the magnitude.
  const ArrayXd bound = array(in_blocks(a.cwiseAbs() * b.cwiseAbs(), 4, 4)) * 64 * 0x1p-22;
  on_both_targets("matmul_bf16.cc", [&](Architecture, const auto& call) {
    const Outcome outcome = call(
        {in(as_bf16(in_blocks(a, 4, 8))), in(as_bf16(in_blocks(b, 8, 4))), out<float>(32 * 32)});
    const ArrayXd error = (array(outcome.words<float>(2)) - array(in_blocks(a * b, 4, 4))).abs();
    CHECK((error <= bound).all());
  });
}

TEST_CASE("the softmax example is within 2%") {
  on_both_targets("softmax.cc", [&](Architecture, const auto& call) {
    for (const double unit : {1.0 / 64, 1.0 / 8, 1.0}) {
      CAPTURE(unit);
      const std::vector<double> logits = row_major(random_integers(1, 256, -200, 200, 5) * unit);
      const ArrayXd powers = array(logits).exp();
      const ArrayXd expected = powers / powers.sum();
      const Outcome outcome = call({in(as<float>(logits)), out<float>(256)});
      // Eight roundings to bfloat16, of at most 2^-9 each on the way, and a polynomial good to
      // 0.1%.
      CHECK(((array(outcome.words<float>(1)) - expected).abs() <= 0.02 * expected + 1e-27).all());
    }
  });
}

TEST_CASE("the limb multiply example is within two ulps") {
  const auto x = as<float>(row_major(random_integers(1, 1024, -(1 << 24), 1 << 24, 1) * 0x1p-20));
  const auto y = as<float>(row_major(random_integers(1, 1024, -(1 << 24), 1 << 24, 2) * 0x1p-30));
  const ArrayXd expected = array(x) * array(y);
  on_both_targets("limb_multiply.cc", [&](Architecture, const auto& call) {
    const Outcome outcome = call({in(x), in(y), out<float>(1024), number(1024)});
    CHECK((array(outcome.words<float>(2)) / expected - 1).abs().maxCoeff() <= 0x1p-22);
  });
}

TEST_CASE("the table example gives the nearest bf16 for every code") {
  const ArrayXd codes = ArrayXd::LinSpaced(256, 0, 255).reverse();
  const ArrayXd expected = 1 / (1 + ((128 - codes) / 16).exp());
  on_both_targets("sigmoid_table.cc", [&](Architecture target, const auto& call) {
    const Outcome outcome =
        call({in(as<std::uint16_t>(row_major(codes))), out<std::uint16_t>(256), number(256)},
             target == Architecture::aie2p);
    const auto words = outcome.words<std::uint16_t>(1);
    for (int index = 0; index < 256; ++index) {
      const double half_ulp = std::ldexp(1, std::ilogb(expected[index]) - 8);
      CHECK(std::abs(std::bit_cast<float>(words[index] << 16) - expected[index]) <= half_ulp);
    }
  });
}

TEST_CASE("the convolution example is exact") {
  constexpr int width = 96, height = 5, shift = 6;
  const MatrixXd image = random_integers(height + 2, width + 2, 0, 255, 1);
  const MatrixXd weights{{-60, 17, 31}, {5, 90, -44}, {23, -11, 8}};
  const MatrixXd expected =
      MatrixXd::NullaryExpr(height, width, [&](Eigen::Index y, Eigen::Index x) {
        const double sum = image.block<3, 3>(y, x).cwiseProduct(weights).sum();
        return std::clamp(std::nearbyint(sum / (1 << shift)), 0.0, 255.0);
      });
  on_both_targets("convolve3x3.cc", [&](Architecture, const auto& call) {
    const Outcome outcome =
        call({in(as<std::uint8_t>(row_major(image))), param(as<std::int8_t>(row_major(weights))),
              out<std::uint8_t>(width * height), number(width), number(height), number(shift)});
    CHECK(outcome.words<std::uint8_t>(2) == as<std::uint8_t>(row_major(expected)));
  });
}

}  // namespace tilesim::test
