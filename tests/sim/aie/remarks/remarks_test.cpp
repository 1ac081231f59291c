#include "sim/remarks/remarks.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "sim/aie/program_memory.hpp"
#include "sim/aie/remarks/baseline.hpp"
#include "sim/aie/remarks/schedule_table.hpp"

namespace tilesim {
namespace {

Remarks remarks_of(const std::string& text, std::uint32_t stack_bytes = 1024) {
  return remark_on({{.sources = {{"kernel.cc", {}, text}}}, stack_bytes});
}

// Each finding with that id, as "line: message".
std::string raised(const Remarks& found, std::string_view id) {
  std::string text;
  for (const Finding& finding : found.findings) {
    if (finding.trap.id == id) text += fmt::format("{}: {}\n", finding.place.line, finding.message);
  }
  return text;
}

bool names_lever(const BuildRemarks& build, std::string_view id) {
  return std::ranges::any_of(build.loops, [&](const LoopRemarks& loop) {
    return std::ranges::count(loop.levers, id, &Lever::id) != 0;
  });
}

TEST_CASE("a kernel with cascades and locks gets a report") {
  const Remarks found = remarks_of(R"(
    extern "C" void forward(const v16int32* x, int n) {
      acquire_equal(0, 1);
      for (int i = 0; i < n; ++i) put_mcd(x[i]);
      release(0, 1);
    })");
  CHECK_FALSE(found.builds.at(0).loops.empty());
  CHECK(found.builds.at(0).libcalls.empty());
}

TEST_CASE("the stack is that of the deepest path, and is held to its budget") {
  const std::string text = R"(
    template <int bytes> __attribute__((noinline)) int leaf(int i) {
      volatile char local[bytes];
      return local[i] = 1, local[0];
    }
    extern "C" int both(int i) { return leaf<640>(i) + leaf<1280>(i); }
    extern "C" int pointed(int i) { return (i ? leaf<640> : leaf<1280>)(i); }
    extern "C" int recursive(int i) { return i < 2 ? 1 : recursive(i - 1) * recursive(i - 2); }
    extern "C" int variable(int i) { volatile int local[i]; return local[i / 2] = 1, local[0]; })";
  const Remarks found = remarks_of(text);
  for (const BuildRemarks& build : {found.builds.at(0), found.builds.at(1)}) {
    CHECK(build.stack_bytes >= 1280);
    CHECK(build.stack_bytes < 1280 + 640);
    CHECK(build.deepest_path.back() == "int leaf<1280>(int)");
  }
  CHECK_FALSE(found.builds.at(2).stack_bytes);
  CHECK_FALSE(found.builds.at(3).stack_bytes);
  CHECK(raised(found, "stack-overflow").starts_with("6: "));
  CHECK(raised(remarks_of(text, 2048), "stack-overflow").empty());
}

TEST_CASE("code over 16 KB is named") {
  // No bundle holds two stores, and none is under 2 bytes.
  const Remarks found = remarks_of(R"(
    extern "C" void small(volatile int* x) { *x = 0; }
    #define TEN(statement) statement statement statement statement statement \
                           statement statement statement statement statement
    extern "C" void large(volatile int* x) { TEN(TEN(TEN(TEN(*x = 0;)))) })");
  CHECK(raised(found, "program-memory").starts_with("5: large"));
  CHECK(found.findings.size() == 1);
}

TEST_CASE("every libcall is listed, and those that a loop pays for are raised") {
  const Remarks found = remarks_of(R"(#include <stdio.h>
    extern "C" void kernel(float* x, int* y, int n, float d) {
      const float factor = 1 / d;
      for (int i = 0; i < n; ++i) x[i] *= factor;
      for (int i = 0; i < n; ++i) printf("%d\n", y[i]);
    })");
  const BuildRemarks& build = found.builds.at(0);
  CHECK(build.libcalls == std::set<std::string>{"__divsf3", "__mulsf3", "printf"});
  CHECK(raised(found, "libcall") == "4: the loop calls the runtime routine __mulsf3\n");
  CHECK(build.program_bytes() == build.code_bytes() + 3 * routine_code_bytes);
}

TEST_CASE("a Chess hint is named only where its loop went without") {
  const Remarks found = remarks_of(R"(#define AIE_PREPARE_FOR_PIPELINING
    extern "C" void kernel(const v16int32* __restrict x, v16int32* __restrict y, float* z, int n) {
      for (int i = 0; i < n; ++i) chess_loop_range(16, ) y[i] = x[i] + x[i];
      for (int i = 0; i < 256; ++i) chess_loop_range(16, ) y[i] += x[i];
      for (int i = 0; i < 2; ++i) chess_flatten_loop y[i] -= x[i];
      AIE_PREPARE_FOR_PIPELINING
      for (int i = 0; i < n; ++i) z[i] /= 3;
      [[chess::unroll_loop()]] for (int i = 0; i < n; ++i) z[i] /= 5;
    }
    void unreached(int* x, int n) { for (int i = 0; i < n; ++i) chess_flatten_loop ++x[i]; })");
  CHECK(raised(found, "ignored-pragma") ==
        "3: chess_loop_range means nothing to Peano, and nothing else promises the loop's trips\n"
        "6: AIE_PREPARE_FOR_PIPELINING means nothing to Peano, and the loop is not pipelined\n"
        "8: chess::unroll_loop means nothing to Peano, and the loop is still a loop\n");
}

TEST_CASE("each flaw gets its lever, and a loop without it does not") {
  const Remarks found = remarks_of(R"kernel(#include <aie_api/aie.hpp>
    #define ROLLED(trips) _Pragma("clang loop unroll(disable)") for (int i = 0; i < trips; ++i)
    using In = const v16int32* __restrict;
    using Out = v16int32* __restrict;
    extern "C" {
    void clean(In x, Out y) { ROLLED(64) *y++ = *x + *x, ++x; }
    void L06_indexed(In x, Out y) { ROLLED(64) y[i] = x[i] + x[i]; }
    void L01(In x, Out y, int k) { v16int32 a[8]; ROLLED(8) a[i] = x[i] + x[i]; *y = a[k]; }
    void L02(float* x) { ROLLED(64) x[i] *= 3; }
    void L03(float* x) {
      ROLLED(64) { auto v = aie::load_v<16>(x + 16 * i); aie::store_v(x + 16 * i, aie::mul(v, v).to_vector<float>()); }
    }
    void L06(const v16int32* x, v16int32* y) { ROLLED(64) y[i] = x[i] + x[i]; }
    void L09(const v32bfloat16* x, v32accfloat* y) {
      v32accfloat sum = *y;
      ROLLED(64) sum = mac_elem_32(x[i], x[i], sum);
      *y = sum;
    }
    void L10(In x, Out y) { for (int j = 0; j < 64; ++j) ROLLED(4) y[4 * j + i] = x[i]; }
    void L11(int* x, int d) { ROLLED(64) x[i] /= d; }
    void L11_uncounted(int* x) { while (*x) *x++ = 1; }
    void L12(char* x) { ROLLED(64) x[i] = i; }
    void L13(volatile int* x) { ROLLED(8) if (i & 1) x[0] = 0; else x[1] = x[2]; }
    void L22(In x, Out y, int n) { ROLLED(n) y[i] = x[i] + x[i]; }
    })kernel");
  for (const BuildRemarks& build : std::span(found.builds).subspan(1)) {
    CAPTURE(build.entry);
    const std::string lever = build.entry.substr(0, 3);
    CHECK(names_lever(build, lever));
    CHECK_FALSE(names_lever(found.builds.front(), lever));
  }
  CHECK_FALSE(raised(found, "not-pipelined").starts_with("6: "));
}

LoopRemarks loop_of(const std::string& block, unsigned line, unsigned ii) {
  LoopRemarks loop;
  loop.function = "f";
  loop.block = block;
  loop.place = {"kernel.cc", line};
  loop.ii = ii;
  return loop;
}

Comparison compared(std::vector<LoopRemarks> before, std::vector<LoopRemarks> after) {
  std::vector<BuildRemarks> arms(2);
  arms[0].entry = arms[1].entry = "f";
  arms[0].loops = std::move(before);
  arms[1].loops = std::move(after);
  Comparison comparison;
  remarks::compare({&arms[0], 1}, {&arms[1], 1}, comparison);
  return comparison;
}

TEST_CASE("loops that were only renumbered are paired, even when their lines moved") {
  const Comparison comparison = compared({loop_of("body1", 10, 4), loop_of("body2", 20, 7)},
                                         {loop_of("body2", 11, 4), loop_of("body3", 21, 7)});
  CHECK(comparison.changed.empty());
  REQUIRE(comparison.renamed.size() == 2);
  CHECK(comparison.renamed[0].before == "f/loop/f/body1");
  CHECK(comparison.renamed[0].after == "f/loop/f/body2");
}

TEST_CASE("loops that traded their IIs are not taken for renamed ones") {
  const Comparison comparison = compared({loop_of("body1", 10, 4), loop_of("body2", 20, 7)},
                                         {loop_of("body1", 10, 7), loop_of("body2", 20, 4)});
  CHECK(comparison.renamed.empty());
  CHECK(comparison.changed.at("f/loop/f/body1/II").before == 4);
  CHECK(comparison.changed.at("f/loop/f/body1/II").after == 7);
}

TEST_CASE("a schedule table folds the stages into one trip's bundles") {
  LoopRemarks loop = loop_of("body", 3, 2);
  loop.stages = 4;
  loop.instructions = {{"load", {"kernel.cc", 4}, 0, 0}, {"store", {"kernel.cc", 5}, 7, 2}};
  CHECK(remarks::schedule_table(loop) ==
        "loop at kernel.cc:3: predicted II 2, 4 stages; each cell is operation:line[stage]\n"
        "  cycle  lda        ldb  st          alu  mv  vec\n"
        "      0  load:4[0]  .    .           .    .   .\n"
        "      1  .          .    store:5[3]  .    .   .\n");
}

}  // namespace
}  // namespace tilesim
