#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "tests/isa/aie/api/laws.hpp"

namespace tilesim::test {
namespace {

using In = const Operands&;

bool integers(const Shape& shape) { return !shape.is_float; }
bool whole_bytes(const Shape& shape) { return shape.bits > 4; }
bool wide_integers(const Shape& shape) { return integers(shape) && whole_bytes(shape); }
bool can_unpack(const Shape& shape) { return integers(shape) && shape.bits < 32; }
std::int64_t bits(double value) { return static_cast<std::int64_t>(value); }

}  // namespace

TEST_CASE("API sums, differences and signs are those of their lanes") {
  check_laws({
      {"add(a, b)", [](In x, int i) { return x.wrapped(x.a[i] + x.b[i]); }},
      {"a - e", [](In x, int i) { return x.wrapped(x.a[i] - x.e); }},
      {"sub(b[1], a)", [](In x, int i) { return x.wrapped(x.b[1] - x.a[i]); }},
      {"add(T(0), a)", [](In x, int i) { return x.a[i]; }},
      {"sub(T(0), a)", [](In x, int i) { return x.wrapped(-x.a[i]); }},
      {"-a", [](In x, int i) { return x.is_signed ? x.wrapped(-x.a[i]) : x.a[i]; }},
      {"aie::abs(a)", [](In x, int i) { return x.wrapped(std::abs(x.a[i])); },
       [](const Shape& shape) { return whole_bytes(shape) && shape.type != "float"; }},
      {"aie::abs(a[2])", [](In x, int) { return x.wrapped(std::abs(x.a[2])); }, whole_bytes},
      {"(scoped_mode(saturation_mode::saturate), saturating_add(a, b))",
       [](In x, int i) { return x.saturated(x.a[i] + x.b[i]); }, wide_integers},
      {"(scoped_mode(saturation_mode::saturate), saturating_sub(a, e))",
       [](In x, int i) { return x.saturated(x.a[i] - x.e); }, wide_integers},
  });
}

TEST_CASE("API accumulators add, subtract, negate and convert") {
  check_laws({
      {"to_vector<T>(add(Acc(a), b))", [](In x, int i) { return x.wrapped(x.a[i] + x.b[i]); }},
      {"to_vector<T>(sub(op_zero(Acc(a), n % 2), Acc(b)))",
       [](In x, int i) { return x.wrapped((x.n % 2 ? 0 : x.a[i]) - x.b[i]); }},
      {"to_vector<T>(op_neg(add(Acc(a), e), n % 2))",
       [](In x, int i) { return x.wrapped((x.a[i] + x.e) * (x.n % 2 ? -1 : 1)); }},
      {"to_vector<T>(concat(Acc(a), Acc(b)).template extract<N>(n % 2))",
       [](In x, int i) { return x.both(x.n % 2 * x.lanes + i); }},
      {"to_vector<T>(Acc(a).template grow_replicate<2 * N>().insert(0, Acc(b)).template "
       "extract<N>(1))",
       [](In x, int i) { return x.a[i]; }},
      {"accum<acc64, N>(a, 5).template to_vector<T>(7)",
       [](In x, int i) { return std::floor(x.a[i] / 4); }, integers},
      {"(a.unpack() >> 1).pack()", [](In x, int i) { return std::floor(x.a[i] / 2); }, can_unpack},
      {"(scoped_mode(saturation_mode::saturate), (a.unpack() + b.unpack()).pack())",
       [](In x, int i) { return x.saturated(x.a[i] + x.b[i]); }, can_unpack},
  });
}

TEST_CASE("API bit operations and shifts are those of their lanes") {
  check_laws({
      {"a & b", [](In x, int i) { return bits(x.a[i]) & bits(x.b[i]); }, integers},
      {"e | a", [](In x, int i) { return bits(x.e) | bits(x.a[i]); }, integers},
      {"a ^ ~b", [](In x, int i) { return x.wrapped(bits(x.a[i]) ^ ~bits(x.b[i])); }, integers},
      {"a << n % 4", [](In x, int i) { return x.wrapped(std::ldexp(x.a[i], x.n % 4)); }, integers},
      {"(scoped_mode(rounding_mode::ceil), a >> n % 4)",
       [](In x, int i) { return bits(x.a[i]) >> x.n % 4; }, integers},
      {"logical_downshift(a, 3)",
       [](In x, int i) { return (bits(x.a[i]) & ((1LL << x.bits) - 1)) >> 3; }, integers},
  });
}

TEST_CASE("API comparisons and selections are those of their lanes") {
  check_laws({
      {"a < b", [](In x, int i) { return x.a[i] < x.b[i]; }},
      {"a <= b", [](In x, int i) { return x.a[i] <= x.b[i]; }},
      {"a > e", [](In x, int i) { return x.a[i] > x.e; }},
      {"e >= a", [](In x, int i) { return x.e >= x.a[i]; }},
      {"a == b", [](In x, int i) { return x.a[i] == x.b[i]; }},
      {"a != b", [](In x, int i) { return x.a[i] != x.b[i]; }},
      {"a >= T(0)", [](In x, int i) { return x.a[i] >= 0; }},
      {"T(0) < a", [](In x, int i) { return 0 < x.a[i]; }},
      {"a != T(0)", [](In x, int i) { return x.a[i] != 0; }},
      {"mask<N>(equal(a, reverse(reverse(a))) && not_equal(a, b))", [](In, int) { return 1; }},
      {"aie::select(a, b, mask<N>(true) << n)",
       [](In x, int i) { return i < x.n ? x.a[i] : x.b[i]; }},
      {"mask<N>(true) >> n", [](In x, int i) { return i < x.lanes - x.n; }},
  });
}

TEST_CASE("API extremes are those of their lanes") {
  check_laws({
      {"max(a, b)", [](In x, int i) { return std::max(x.a[i], x.b[i]); }},
      {"min(e, a)", [](In x, int i) { return std::min(x.e, x.a[i]); }},
      {"clamp(a, T(1), T(5))", [](In x, int i) { return std::clamp(x.a[i], 1.0, 5.0); }},
      {"maxdiff(a, b)", [](In x, int i) { return x.wrapped(std::max(x.a[i] - x.b[i], 0.0)); }},
      {"std::get<1>(max_cmp(a, b))", [](In x, int i) { return x.a[i] < x.b[i]; }},
      {"std::get<0>(min_cmp(a, b))", [](In x, int i) { return std::min(x.a[i], x.b[i]); }},
      {"max(a, b, false)",
       [](In x, int i) {
         return std::uint32_t(bits(x.a[i])) < std::uint32_t(bits(x.b[i])) ? x.b[i] : x.a[i];
       },
       integers},
  });
}

TEST_CASE("API reductions take in every lane once") {
  check_laws({
      {"reduce_add(a)", [](In x, int) { return x.wrapped(std::reduce(x.a.begin(), x.a.end())); }},
      {"reduce_max(a)", [](In x, int) { return std::ranges::max(x.a); }},
      {"reduce_min(b)", [](In x, int) { return std::ranges::min(x.b); }},
      {"reduce_mul(a | T(1))",
       [](In x, int) {
         double product = 1;
         for (const double lane : x.a) product = x.wrapped(product * (bits(lane) | 1));
         return product;
       },
       [](const Shape& shape) { return wide_integers(shape) && shape.bits < 32; }},
  });
}

}  // namespace tilesim::test
