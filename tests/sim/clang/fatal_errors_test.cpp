#include <doctest/doctest.h>

#include "sim/clang/large_stack.hpp"
#include "sim/errors.hpp"

// This test does not see LLVM's headers.
namespace llvm {
[[noreturn]] void report_fatal_error(const char* reason, bool wants_crash_report);
}

namespace tilesim {

TEST_CASE("a fatal error in LLVM fails the build, time after time, and not the process") {
  for (int time = 0; time < 2; ++time) {
    CHECK_THROWS_WITH_AS(compile::on_large_stack([] { llvm::report_fatal_error("oh", true); }),
                         "LLVM gave up: oh", CannotBuild);
  }
}

}  // namespace tilesim
