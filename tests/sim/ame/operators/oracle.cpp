#include "tests/sim/ame/operators/oracle.hpp"

#include <Eigen/Core>
#include <bit>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>

namespace tilesim::test {
namespace {

using namespace operators;
namespace mp = boost::multiprecision;

/// In units of 2^-298, the least product of two floats.
using Exact = mp::number<mp::cpp_int_backend<576, 576, mp::signed_magnitude, mp::unchecked, void>>;

constexpr unsigned invalid = 16, overflow = 4, underflow = 2, inexact = 1;
constexpr std::uint32_t sign = 0x8000'0000, infinity = 0x7f80'0000, canonical_nan = 0x7fc0'0000;
constexpr int subnormal_step = 149, least_normal = subnormal_step + 23;

/// A finite float is significand * 2^(scale - 149).
std::pair<std::int64_t, int> parts(std::uint32_t word) {
  const int exponent = word >> 23 & 0xff;
  const std::int64_t magnitude = (word & 0x7f'ffff) | (exponent != 0 ? 1 << 23 : 0);
  return {(word & sign) != 0 ? -magnitude : magnitude, std::max(exponent - 1, 0)};
}

Exact nearest_even(const Exact& magnitude, int dropped) {
  if (dropped <= 0) return magnitude;
  const Exact kept = magnitude >> dropped, twice_rest = (magnitude - (kept << dropped)) << 1;
  const Exact step = Exact(1) << dropped;
  return (twice_rest > step || (twice_rest == step && bit_test(kept, 0)) ? kept + 1 : kept)
         << dropped;
}

std::uint32_t rounded(const Exact& magnitude, unsigned& flags) {
  const int beyond_24_bits = static_cast<int>(msb(magnitude)) - 23;
  const int dropped = std::max(beyond_24_bits, subnormal_step);
  const Exact result = nearest_even(magnitude, dropped);
  if (result != magnitude) {
    const bool is_tiny =
        dropped != beyond_24_bits && msb(nearest_even(magnitude, beyond_24_bits)) < least_normal;
    flags |= inexact | (is_tiny ? underflow : 0);
  }
  const auto word = (std::uint64_t(dropped - subnormal_step) << 23) +
                    (result >> dropped).convert_to<std::uint64_t>();
  if (word >= infinity) flags |= overflow | inexact;
  return std::min<std::uint64_t>(word, infinity);
}

std::uint32_t fused(std::uint32_t a, std::uint32_t b, std::uint32_t c, unsigned& flags) {
  const auto is_nan = [](std::uint32_t word) { return (word & ~sign) > infinity; };
  const auto signals = [&](std::uint32_t word) { return is_nan(word) && (word & 1 << 22) == 0; };
  // Doubles settle infinities, NaNs and the sign of a zero. No product of floats overflows one.
  const double product = static_cast<double>(std::bit_cast<float>(a)) * std::bit_cast<float>(b);
  const double sum = product + std::bit_cast<float>(c);
  if (std::isnan(sum)) {
    const bool is_new = !is_nan(a) && !is_nan(b) && (std::isnan(product) || !is_nan(c));
    flags |= is_new || signals(a) || signals(b) || signals(c) ? invalid : 0;
    return canonical_nan;
  }
  if (std::isinf(sum) || sum == 0) return std::bit_cast<std::uint32_t>(static_cast<float>(sum));

  const auto [x, x_scale] = parts(a);
  const auto [y, y_scale] = parts(b);
  const auto [z, z_scale] = parts(c);
  const Exact exact =
      (Exact(1) << (x_scale + y_scale)) * (x * y) + (Exact(1) << (z_scale + subnormal_step)) * z;
  return (exact < 0 ? sign : 0) | rounded(abs(exact), flags);
}

Answer float_answer(const Product& product, unsigned widening) {
  constexpr std::uint32_t one = 0x3f80'0000;
  const auto [alpha, beta] = product.scaling.value_or(Scaling{one, product.accumulate ? one : 0});
  Answer answer{product.c};
  for (std::size_t at = 0; at < answer.c.size(); ++at) {
    std::uint32_t scaled = (beta & ~sign) == 0 ? 0 : product.c[at];
    // Adding -0 changes no product.
    if ((beta & ~sign) != 0 && beta != one) scaled = fused(beta, scaled, sign, answer.flags);
    std::uint32_t sum = alpha == one ? scaled : 0;
    for (std::size_t term = 0; term < product.k; ++term) {
      sum = fused(product.a[at / product.n * product.k + term] << widening,
                  product.b[term * product.n + at % product.n] << widening, sum, answer.flags);
    }
    answer.c[at] = alpha == one ? sum : fused(alpha, sum, scaled, answer.flags);
  }
  return answer;
}

Answer integer_answer(const Product& product, ElementType input) {
  using Matrix = Eigen::Matrix<std::int64_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const auto matrix = [](const Words& words, Eigen::Index rows, Eigen::Index columns,
                         bool is_int8) {
    Matrix values(rows, columns);
    std::ranges::transform(words, values.data(), [&](std::uint32_t word) {
      return is_int8 ? static_cast<std::int8_t>(word) : static_cast<std::int32_t>(word);
    });
    return values;
  };
  const bool is_int8 = input == ElementType::int8;
  Matrix c = Matrix::Zero(product.m, product.n);
  if (product.k != 0) {  // Eigen would add to the null pointer of an empty factor.
    c = matrix(product.a, product.m, product.k, is_int8)
            .lazyProduct(matrix(product.b, product.k, product.n, is_int8));
  }
  const auto [alpha, beta] = product.scaling.value_or(Scaling{1, product.accumulate});
  c = c * static_cast<std::int32_t>(alpha) +
      matrix(product.c, product.m, product.n, false) * static_cast<std::int32_t>(beta);
  return {Words(c.data(), c.data() + c.size())};
}

}  // namespace

Answer oracle_answer(const Family& family, const Product& product) {
  return family.is_float() ? float_answer(product, 32 - 8 * family.input_bytes())
                           : integer_answer(product, family.input);
}

}  // namespace tilesim::test
