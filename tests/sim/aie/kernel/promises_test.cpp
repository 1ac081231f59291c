#include <doctest/doctest.h>

#include "tests/support/guest.hpp"

namespace tilesim::test {

using Words = std::vector<std::int32_t>;

TEST_CASE("every kind of loop is held to the trips that it promises") {
  const Guest guest(Architecture::aie2p, R"kernel(
    #define FROM_4_TO_8 _Pragma("clang loop min_iteration_count(4)") \
                        _Pragma("clang loop max_iteration_count(8)")
    extern "C" void counted(int* x, int n) { FROM_4_TO_8 for (int i = 0; i < n; ++i) x[i] = i; }
    extern "C" void anded(int* x, int n) {
      int i = 0;
      FROM_4_TO_8 while (i < n && !x[i]) x[i++] = 1;
    }
    extern "C" void bottom(int* x, int n) { int i = 0; FROM_4_TO_8 do x[i] = i; while (++i < n); }
    extern "C" void broken(int* x, int n) {
      FROM_4_TO_8 for (int i = 1;; ++i) { x[i] = i; if (i >= n) break; }
    }
    template <int Least> void unrolled_by_two(int* x, int n) {
      #pragma clang loop unroll_count(2) min_iteration_count(Least) max_iteration_count(2 * Least)
      for (int i = 0; i < n; ++i) x[i] = i;
    }
    extern "C" void unrolled(int* x, int n) { unrolled_by_two<4>(x, n); })kernel",
                    {"counted", "anded", "bottom", "broken", "unrolled"});
  for (const Signature& entry : guest.kernel.entries()) {
    for (const int trips : {0, 3, 4, 8, 9}) {
      INFO(entry.name, " with ", trips);
      CHECK(guest.call(entry.name, {inout(Words(16)), number(trips)}).ids() ==
            (trips >= 4 && trips <= 8 ? "" : "broken-promise"));
    }
  }
}

TEST_CASE("a promise is checked even when its loop is unrolled away") {
  const Guest guest(Architecture::aie2, R"(extern "C" void f(int* x) {
    #pragma clang loop min_iteration_count(16)
    for (int i = 0; i < 2; ++i) x[i] = i;
  })");
  const Outcome outcome = guest.call({out<std::int32_t>(2)});
  CHECK(outcome.ids() == "broken-promise");
  CHECK(outcome.findings.at(0).place.line == 3);
}

TEST_CASE("restrict is broken by shared bytes that are written, and by nothing less") {
  const Guest guest(Architecture::aie2, R"(
    static void add(const int* restrict a, const int* restrict b, int* restrict c, int n) {
      for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
    }
    extern "C" void own(int* restrict a, int* restrict b, int* restrict c, int n) {
      for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
    }
    extern "C" void wrapped(int* a, int* b, int* c, int n) { add(a, b, c, n); }
    extern "C" void plain(int* a, int* b, int* c, int n) {
      for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
    }
    extern "C" void ping_pong(int* a, int* b, int* c, int n) {
      for (int round = 0; round < n; ++round) { add(a, a, c, n); int* t = a; a = c; c = t; }
    })",
                    {"own", "wrapped", "plain", "ping_pong"});
  const auto ids = [&](const char* entry, std::uint32_t output_offset) {
    return guest
        .call(entry, {inout(Words(16)), SameBuffer{0}, SameBuffer{0, output_offset}, number(8)})
        .ids();
  };
  for (const char* entry : {"own", "wrapped", "ping_pong"}) {
    CAPTURE(entry);
    CHECK(ids(entry, 0) == "broken-promise");
    CHECK(ids(entry, 28) == "broken-promise");
    CHECK(ids(entry, 32) == "");
  }
  CHECK(ids("plain", 0) == "");
}

}  // namespace tilesim::test
