#include <doctest/doctest.h>

#include "sim/errors.hpp"
#include "tests/support/guest.hpp"

namespace tilesim::test {

TEST_CASE("a kernel that goes wrong ends in a finding") {
  struct Case {
    const char* finding;
    const char* helpers;
    const char* body;  // x[0] and zero are 0.
  };
  const Case cases[] = {
      {"out-of-bounds", "", "*(int*)nullptr = 1;"},
      {"out-of-bounds", "", "x[0] = *(int*)(0xDEADBEE0 + zero);"},
      {"out-of-bounds", "", "x[0x7FFF0000 + 0x8000 + zero] = 1;"},
      {"out-of-bounds", "", "__builtin_memset(x, 0, zero - 1);"},
      {"out-of-bounds", "", "printf(\"%s\", (char*)zero);"},
      {"undefined-behaviour", "", "x[0] = 1 / zero;"},
      {"undefined-behaviour", "", "*(v4int32*)x /= v4int32{1, zero, 1, 1};"},
      {"undefined-behaviour", "", "x[0] = 1ULL % zero;"},
      {"undefined-behaviour", "", "if (x[0] / 0) x[0] = 1;"},
      {"undefined-behaviour", "", "int never = 0; if (x[0] / never) x[0] = 1;"},
      {"undefined-behaviour", "int sign(int v) { if (v) return 1; }", "x[0] = sign(zero);"},
      {"undefined-behaviour", "", "if (zero == 0) __builtin_unreachable();"},
      {"undefined-behaviour", "", "((void (*)())(zero + 0x1234))();"},
      {"assertion-failed", "#include <cassert>\n", "assert(zero != 0 && \"why\");"},
      {"assertion-failed", "#include <stdlib.h>\n", "abort();"},
      {"assertion-failed", "", "__builtin_trap();"},
      {"cycle-limit", "", "for (;;) {}"},
      {"cycle-limit", "", "while (x[0] == 0) {}"},
      {"cycle-limit", "", "for (unsigned i = zero; i != 1; i += 2) {}"},
      {"cycle-limit", "",
       "if (zero) goto b; a: ++*(volatile int*)x; b: ++*(volatile int*)x; goto a;"},
      {"cycle-limit", "void again() { again(); }", "again();"},
      {"stack-overflow", "int down(volatile int* v) { return down(v) ^ *v; }", "x[0] = down(x);"},
      {"stack-overflow", "", "volatile char huge[1 << 30]; huge[zero] = 1;"},
      {"stack-overflow", "", "volatile int variable[zero - 1u]; variable[zero] = 1;"},
  };
  for (const auto& [finding, helpers, body] : cases) {
    INFO(std::string(body));
    const Guest guest(
        Architecture::aie2p,
        std::string(helpers) + " extern \"C\" void f(int* x, int zero) {" + body + "}");
    const Outcome outcome =
        guest.call({inout(std::vector<int>(4)), number(0)}, {.max_cycles = 20'000'000});
    CHECK(outcome.ids() == std::string(finding));
    CHECK(outcome.error_count() != 0);
    CHECK(outcome.findings.at(0).place.file == "kernel.cc");
  }
}

TEST_CASE("the one overflowing division wraps") {
  const Guest guest(Architecture::aie2, R"(extern "C" void f(int* x) { x[0] /= x[1]; })");
  CHECK(guest.call({inout(std::vector{INT32_MIN, -1})}).words<int>(0)[0] == INT32_MIN);
}

TEST_CASE("a stopped run keeps the words that it had written") {
  const Guest guest(Architecture::aie2,
                    R"(extern "C" void f(int* d, int* y) { y[0] = 6 / d[0]; })");
  const Outcome outcome = guest.call({in(std::vector{2, 0, 3}), out<int>(1)}, {{}, 3});
  CHECK(outcome.stopped);
  CHECK(outcome.words<int>(1) == std::vector{3, 0x55555555, 0x55555555});
}

TEST_CASE("what is not modelled is refused by name") {
  const std::pair<const char*, const char*> cases[] = {
      {"put_mcd", "put_mcd(*(v16int32*)x);"},
      {"acquire_greater_equal", "acquire_greater_equal(48, 1);"},
      {"inline assembly", "asm(\"nop\");"},
      {"'system' is not defined", "system(\"true\");"},
      {"'elsewhere' is used but not defined", "extern int elsewhere; *x = elsewhere;"},
      {"atomicrmw", "__atomic_fetch_add(x, 1, 0);"},
      {"this form of the machine operation 'srs'", "*x = tilesim::op::srs<int>();"},
  };
  for (const auto& [name, body] : cases) {
    const std::string source =
        std::string("#include <stdlib.h>\nextern \"C\" void f(int* x) {") + body + "}";
    CHECK_THROWS_WITH_AS(Guest(Architecture::aie2, source), doctest::Contains(name), CannotBuild);
  }
}

}  // namespace tilesim::test
