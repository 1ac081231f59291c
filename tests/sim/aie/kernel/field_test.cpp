// One small kernel of our own for each kind of fault that other people's kernels brought out.
#include <doctest/doctest.h>

#include "tests/support/guest.hpp"

namespace tilesim::test {

using Words = std::vector<std::int32_t>;

TEST_CASE("field: hints to Peano's passes are skipped, and the pragmas around them still count") {
  const Guest guest(Architecture::aie2p, R"kernel(
    static int hint(int a, int b) { return a * b; }
    extern "C" void f(int* y, int n) {
      #pragma clang loop hint(aie-gpr-realloc, 1)
      #pragma clang loop min_iteration_count(4)
      _Pragma("clang loop hint(config, \"a(b)\")")
      for (int i = 0; i < n; ++i) y[i] = hint(i, 3);
    })kernel");
  CHECK(guest.call({out<std::int32_t>(4), number(4)}).words<std::int32_t>(0) == Words{0, 3, 6, 9});
  CHECK(guest.call({out<std::int32_t>(3), number(3)}).ids() == "broken-promise");
}

TEST_CASE("field: names that AMD's headers leave reachable work, though they are undocumented") {
  const Guest guest(Architecture::aie2, R"(#include <aie_api/aie.hpp>
    extern "C" void f(int16* a, int16* b, int* y) {
      const auto left = aie::load_v<16>(a);
      const auto right = aie::detail::transpose<int16, 16>::run(aie::load_v<16>(b), 4, 4);
      aie::mmul<4, 4, 4, int16, int16> product;
      product.mac(left, left);
      product.zero = true;
      product.mac(left, right);
      product.mac(left, right);
      aie::store_v(y, product.to_vector<int>());
    })");
  const std::vector<std::int16_t> identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  const std::vector<std::int16_t> top_row{1, 2, 3, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
  CHECK(guest.call({in(identity), in(top_row), out<std::int32_t>(16)}).words<std::int32_t>(2) ==
        Words{2, 0, 0, 0, 4, 0, 0, 0, 6, 0, 0, 0, 8, 0, 0, 0});
}

}  // namespace tilesim::test
