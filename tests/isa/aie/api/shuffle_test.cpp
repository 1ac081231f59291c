#include <doctest/doctest.h>

#include <algorithm>

#include "tests/isa/aie/api/laws.hpp"

namespace tilesim::test {
namespace {

using In = const Operands&;
using Lane = std::optional<double>;

double zipped(In x, int i) { return (i / x.c % 2 ? x.b : x.a)[i / (2 * x.c) * x.c + i % x.c]; }
double unzipped(In x, int i, int odd) { return x.both((i / x.c * 2 + odd) * x.c + i % x.c); }
bool has_halves(const Shape& shape) { return shape.bits * shape.lanes >= 256; }

}  // namespace

TEST_CASE("API shuffles move lanes along by any amount") {
  check_laws(
      "Shuffles",
      {
          {"shuffle_down", "shuffle_down(a, n)",
           [](In x, int i) { return i + x.n < x.lanes ? x.a[i + x.n] : Lane(); }},
          {"shuffle_up", "shuffle_up(a, n)",
           [](In x, int i) { return i >= x.n ? x.a[i - x.n] : Lane(); }},
          {"shuffle_down_fill", "shuffle_down_fill(a, b, n)",
           [](In x, int i) { return x.both(i + x.n); }},
          {"shuffle_down_fill", "shuffle_down_fill(a, b, 2)",
           [](In x, int i) { return x.both(i + 2); }},
          {"shuffle_up_fill", "shuffle_up_fill(b, a, n)",
           [](In x, int i) { return x.both(x.lanes + i - x.n); }},
          {"shuffle_down_rotate", "shuffle_down_rotate(a, n)",
           [](In x, int i) { return x.a[(i + x.n) % x.lanes]; }},
          {"shuffle_up_rotate", "shuffle_up_rotate(a, 3)",
           [](In x, int i) { return x.a[(i + x.lanes - 3) % x.lanes]; }},
          {"shuffle_down_replicate", "shuffle_down_replicate(a, n)",
           [](In x, int i) { return x.a[std::min(i + x.n, x.lanes - 1)]; }},
          {"shuffle_up_replicate", "shuffle_up_replicate(a, n)",
           [](In x, int i) { return x.a[std::max(i - x.n, 0)]; }},
          {"vector::push", "V(a).push(e)", [](In x, int i) { return i == 0 ? x.e : x.a[i - 1]; }},
      });
}

TEST_CASE("API interleaving deals out chunks of any size") {
  check_laws(
      "Interleaves",
      {
          {"interleave_zip", "interleave_zip(a, b, c).first",
           [](In x, int i) { return zipped(x, i); }},
          {"interleave_zip", "interleave_zip(a, b, c).second",
           [](In x, int i) { return zipped(x, x.lanes + i); }},
          {"interleave_zip", "interleave_zip(a, b, N).second", [](In x, int i) { return x.b[i]; }},
          {"interleave_unzip", "interleave_unzip(a, b, c).first",
           [](In x, int i) { return unzipped(x, i, 0); }},
          {"interleave_unzip", "interleave_unzip(a, b, c).second",
           [](In x, int i) { return unzipped(x, i, 1); }},
          {"interleave_zip_mode", "interleave_zip(a, b, interleave_zip_mode<T, N>(c)).first",
           [](In x, int i) { return zipped(x, i); }},
          {"interleave_unzip_mode", "interleave_unzip(a, b, interleave_unzip_mode<T, N>(c)).second",
           [](In x, int i) { return unzipped(x, i, 1); }},
          {"filter",
           "concat(filter(a, filter_mode<T, N>::even(c)), filter(b, filter_mode<T, N>::even(c)))",
           [](In x, int i) { return unzipped(x, i, 0); }, has_halves},
          {"filter_odd", "concat(filter_odd(a, c), filter_odd(b, c))",
           [](In x, int i) { return unzipped(x, i, 1); }, has_halves},
          {"filter_even",
           "filter_even(concat(b, b, a, b), n < N ? 2 * N : N).template extract<N>(1)",
           [](In x, int i) { return x.n < x.lanes ? x.b[i] : x.a[i]; }},
      });
}

TEST_CASE("API transposes and reversals take every shape") {
  check_laws("Transposes",
             {
                 {"transpose", "transpose(a, c, N / c)",
                  [](In x, int i) { return x.a[i % x.c * (x.lanes / x.c) + i / x.c]; },
                  [](const Shape& shape) { return shape.lanes <= 128; }},
                 {"reverse", "reverse(a)", [](In x, int i) { return x.a[x.lanes - 1 - i]; }},
             });
}

TEST_CASE("API vectors are made from and give up their parts") {
  check_laws("Parts of vectors",
             {
                 {"zeros", "zeros<T, N>()", [](In, int) { return 0; }},
                 {"broadcast", "broadcast<T, N>({e, a[0]})",
                  [](In x, int i) { return i % 2 ? x.a[0] : x.e; }},
                 {"broadcast_vector", "broadcast_vector<2, T, N>(a, 1)",
                  [](In x, int i) { return x.a[2 + i % 2]; }},
                 {"vector", "V(e, a[3], b[0])",
                  [](In x, int i) { return i < 3 ? std::vector{x.e, x.a[3], x.b[0]}[i] : Lane(); }},
                 {"vector::get", "a[n % N]", [](In x, int) { return x.a[x.n % x.lanes]; }},
                 {"vector::set", "[&] { V v = a; v[n % N] = b[0]; return v; }()",
                  [](In x, int i) { return i == x.n % x.lanes ? x.b[0] : x.a[i]; }},
                 {"vector::grow_replicate",
                  "a.template grow_replicate<4 * N>().template extract<N>(n % 4)",
                  [](In x, int i) { return x.a[i]; }},
                 {"vector::insert",
                  "a.template grow<4 * N>(3).insert(1, b).template extract<N>(n % 2 * 2 + 1)",
                  [](In x, int i) { return x.n % 2 ? x.a[i] : x.b[i]; }},
                 {"vector::split", "std::get<2>(concat(b, b, a, b).template split<N>())",
                  [](In x, int i) { return x.a[i]; }},
                 {"vector::upd_all", "vector<T, 2 * N>().upd_all(a, b).template grow_extract<N>(1)",
                  [](In x, int i) { return x.b[i]; }},
                 {"vector_cast", "vector_cast<T>(a.template cast_to<uint16>())",
                  [](In x, int i) { return x.a[i]; }},
                 {"vector::to_native", "V(a.to_native())", [](In x, int i) { return x.a[i]; }},
             });
}

}  // namespace tilesim::test
