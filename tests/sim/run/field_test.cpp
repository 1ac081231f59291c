// One small kernel of our own for each kind of fault that other people's kernels brought out.
#include <doctest/doctest.h>

#include "sim/errors.hpp"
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

}  // namespace tilesim::test
