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
  check_laws(
      "Sums and signs",
      {
          {"add", "add(a, b)", [](In x, int i) { return x.wrapped(x.a[i] + x.b[i]); }},
          {"sub", "a - e", [](In x, int i) { return x.wrapped(x.a[i] - x.e); }},
          {"sub", "sub(b[1], a)", [](In x, int i) { return x.wrapped(x.b[1] - x.a[i]); }},
          {"add", "add(T(0), a)", [](In x, int i) { return x.a[i]; }},
          {"sub", "sub(T(0), a)", [](In x, int i) { return x.wrapped(-x.a[i]); }},
          {"neg", "-a", [](In x, int i) { return x.is_signed ? x.wrapped(-x.a[i]) : x.a[i]; }},
          {"add", "[&] { V v = a; v += b; v -= e; return v; }()",
           [](In x, int i) { return x.wrapped(x.wrapped(x.a[i] + x.b[i]) - x.e); }},
          {"abs", "aie::abs(a)", [](In x, int i) { return x.wrapped(std::abs(x.a[i])); },
           [](const Shape& shape) { return whole_bytes(shape) && shape.type != "float"; }},
          {"abs", "aie::abs(a[2])", [](In x, int) { return x.wrapped(std::abs(x.a[2])); },
           [](const Shape& shape) { return whole_bytes(shape) && shape.type != "bfloat16"; }},
          {"saturating_add", "(scoped_mode(saturation_mode::saturate), saturating_add(a, b))",
           [](In x, int i) { return x.saturated(x.a[i] + x.b[i]); }, wide_integers},
          {"saturating_sub", "(scoped_mode(saturation_mode::saturate), saturating_sub(a, e))",
           [](In x, int i) { return x.saturated(x.a[i] - x.e); }, wide_integers},
      });
}

TEST_CASE("API accumulators add, subtract, negate and convert") {
  check_laws(
      "Accumulators and widths",
      {
          {"add", "to_vector<T>(add(Acc(a), b))",
           [](In x, int i) { return x.wrapped(x.a[i] + x.b[i]); }},
          {"sub", "to_vector<T>(sub(op_zero(Acc(a), n % 2), Acc(b)))",
           [](In x, int i) { return x.wrapped((x.n % 2 ? 0 : x.a[i]) - x.b[i]); }},
          {"op_neg", "to_vector<T>(op_neg(add(Acc(a), e), n % 2))",
           [](In x, int i) { return x.wrapped((x.a[i] + x.e) * (x.n % 2 ? -1 : 1)); }},
          {"concat", "to_vector<T>(concat(Acc(a), Acc(b)).template extract<N>(n % 2))",
           [](In x, int i) { return x.both(x.n % 2 * x.lanes + i); }},
          {"accum::insert",
           "to_vector<T>(Acc(a).template grow_replicate<2 * N>().insert(0, Acc(b)).template "
           "extract<N>(1))",
           [](In x, int i) { return x.a[i]; }},
          {"accum::to_vector", "accum<acc64, N>(a, 5).template to_vector<T>(7)",
           [](In x, int i) { return std::floor(x.a[i] / 4); }, integers},
          {"unpack", "(a.unpack() >> 1U).pack()",
           [](In x, int i) { return std::floor(x.a[i] / 2); }, can_unpack},
          {"from_vector", "to_vector<T>(from_vector<acc64>(op_sign(a, false), 2), 2)",
           [](In x, int i) { return x.a[i]; }, integers},
          {"unpack", "pack(unpack(op_sign(a, n > N)) >> V::type_bits())", [](In, int) { return 0; },
           can_unpack},
          {"pack", "(scoped_mode(saturation_mode::saturate), (a.unpack() + b.unpack()).pack())",
           [](In x, int i) { return x.saturated(x.a[i] + x.b[i]); }, can_unpack},
      });
}

TEST_CASE("API bit operations and shifts are those of their lanes") {
  check_laws(
      "Bits",
      {
          {"bit_and", "a & b", [](In x, int i) { return bits(x.a[i]) & bits(x.b[i]); }, integers},
          {"bit_or", "e | a", [](In x, int i) { return bits(x.e) | bits(x.a[i]); }, integers},
          {"bit_not", "bit_not(a)", [](In x, int i) { return x.wrapped(~bits(x.a[i])); }, integers},
          {"bit_xor", "a ^ ~b", [](In x, int i) { return x.wrapped(bits(x.a[i]) ^ ~bits(x.b[i])); },
           integers},
          {"upshift", "a << n % 4",
           [](In x, int i) { return x.wrapped(std::ldexp(x.a[i], x.n % 4)); }, integers},
          {"downshift", "(scoped_mode(rounding_mode::ceil), a >> n % 4)",
           [](In x, int i) { return bits(x.a[i]) >> x.n % 4; }, integers},
          {"logical_downshift", "logical_downshift(a, 3)",
           [](In x, int i) { return (bits(x.a[i]) & ((1LL << x.bits) - 1)) >> 3; }, integers},
      });
}

TEST_CASE("API comparisons and selections are those of their lanes") {
  check_laws("Comparisons",
             {
                 {"lt", "a < b", [](In x, int i) { return x.a[i] < x.b[i]; }},
                 {"le", "a <= b", [](In x, int i) { return x.a[i] <= x.b[i]; }},
                 {"gt", "a > e", [](In x, int i) { return x.a[i] > x.e; }},
                 {"ge", "e >= a", [](In x, int i) { return x.e >= x.a[i]; }},
                 {"eq", "a == b", [](In x, int i) { return x.a[i] == x.b[i]; }},
                 {"neq", "a != b", [](In x, int i) { return x.a[i] != x.b[i]; }},
                 {"ge", "a >= T(0)", [](In x, int i) { return x.a[i] >= 0; }},
                 {"lt", "T(0) < a", [](In x, int i) { return 0 < x.a[i]; }},
                 {"neq", "a != T(0)", [](In x, int i) { return x.a[i] != 0; }},
                 {"equal", "mask<N>(equal(a, reverse(reverse(a))) && not_equal(a, b))",
                  [](In, int) { return 1; }},
                 {"not_equal", "mask<N>(not_equal(a, e))",
                  [](In x, int) { return std::ranges::count(x.a, x.e) < x.lanes; }},
                 {"contains", "mask<N>(contains(e, a))",
                  [](In x, int) { return std::ranges::count(x.a, x.e) > 0; }},
                 {"select", "aie::select(a, b, mask<N>(true) << n)",
                  [](In x, int i) { return i < x.n ? x.a[i] : x.b[i]; }},
                 {"mask", "mask<N>(true) >> n", [](In x, int i) { return i < x.lanes - x.n; }},
             });
}

TEST_CASE("API extremes are those of their lanes") {
  check_laws(
      "Extremes",
      {
          {"max", "max(a, b)", [](In x, int i) { return std::max(x.a[i], x.b[i]); }},
          {"min", "min(e, a)", [](In x, int i) { return std::min(x.e, x.a[i]); }},
          {"clamp", "clamp(a, T(1), T(5))",
           [](In x, int i) { return std::clamp(x.a[i], 1.0, 5.0); }},
          {"maxdiff", "maxdiff(a, b)",
           [](In x, int i) { return x.wrapped(std::max(x.a[i] - x.b[i], 0.0)); }},
          {"max_cmp", "std::get<1>(max_cmp(a, b))", [](In x, int i) { return x.a[i] < x.b[i]; }},
          {"min_cmp", "std::get<0>(min_cmp(a, b))",
           [](In x, int i) { return std::min(x.a[i], x.b[i]); }},
          {"max", "max(a, b, false)",
           [](In x, int i) {
             return std::uint32_t(bits(x.a[i])) < std::uint32_t(bits(x.b[i])) ? x.b[i] : x.a[i];
           },
           integers},
      });
}

TEST_CASE("API reductions take in every lane once") {
  check_laws("Reductions",
             {
                 {"reduce_add", "reduce_add(a)",
                  [](In x, int) { return x.wrapped(std::reduce(x.a.begin(), x.a.end())); }},
                 {"reduce_add_v", "reduce_add_v(a, b).get(1)",
                  [](In x, int) { return x.wrapped(std::reduce(x.b.begin(), x.b.end())); }},
                 {"reduce_max", "reduce_max(a)", [](In x, int) { return std::ranges::max(x.a); }},
                 {"reduce_min", "reduce_min(b)", [](In x, int) { return std::ranges::min(x.b); }},
                 {"reduce_mul", "reduce_mul(T(1) | a)",
                  [](In x, int) {
                    double product = 1;
                    for (const double lane : x.a) product = x.wrapped(product * (bits(lane) | 1));
                    return product;
                  },
                  [](const Shape& shape) { return wide_integers(shape) && shape.bits < 32; }},
             });
}

}  // namespace tilesim::test
