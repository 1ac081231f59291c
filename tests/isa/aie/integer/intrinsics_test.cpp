// The intrinsics, through compiled kernels on both targets.
#include <doctest/doctest.h>

#include "sim/errors.hpp"
#include "tests/support/guest.hpp"

namespace tilesim::test {
namespace {

using aie::architectures;

void check_against_scalar_loops(const char* file) {
  const std::filesystem::path path = source_dir() / "tests/isa/aie/integer/kernels" / file;
  for (const Architecture target : architectures) {
    const Guest guest(BuildRequest{.sources = {{path}}, .target = target});
    for (const int seed : {1, 2, 3}) {
      INFO(name(target), ", seed ", seed);
      const Outcome outcome =
          guest.call({number(seed), out<int>(1)}, {.steps = {}, .stack_bytes = 16384});
      // The scalar loops divide, which is a library call.
      INFO(outcome.ids());
      // Random operands overflow, on purpose.
      for (const Finding& finding : outcome.findings)
        CHECK((finding.trap.id == "libcall" || finding.trap.id == "wrapped-integer"));
      const int failed_line = outcome.words<int>(1).at(0);
      CHECK(failed_line == 0);
    }
  }
}

TEST_CASE("the adder's intrinsics agree with scalar loops") {
  check_against_scalar_loops("adder.cc");
}
TEST_CASE("the movement intrinsics agree with scalar loops") {
  check_against_scalar_loops("movement.cc");
}
TEST_CASE("every multiply mode and form agrees with scalar loops") {
  check_against_scalar_loops("multiply.cc");
}
TEST_CASE("srs, ups, pack and unpack agree with scalar loops") {
  check_against_scalar_loops("resize.cc");
}

Guest with_body(Architecture target, const std::string& body) {
  return {target, "extern \"C\" void kernel(int* p) {" + body + "}"};
}

TEST_CASE("an intrinsic of one target does not compile for the other") {
  using enum Architecture;
  const std::pair<Architecture, const char*> only[] = {
      {aie2, "mul_4x8_8x8(v64int8{}, v64int8{});"},
      {aie2, "mul_elem_32_2(v64int8{}, v64int8{});"},
      {aie2, "negmac_elem_32(v32int16{}, v32int16{}, mul_elem_32(v32int16{}, v32int16{}));"},
      {aie2p, "mul_4x8_8x8(v32int16{}, v64int8{});"},
      {aie2p, "mul_elem_32_2(v64int16{}, v64int16{});"},
      {aie2p, "sups(v64int8{}, 0);"},
      {aie2p, "unpack(v64int8{});"},
      {aie2p, "shuffle(v16int32{}, T32_1x16_flip);"},
  };
  for (const auto& [target, body] : only) {
    INFO(std::string(body));
    CHECK_NOTHROW(with_body(target, body));
    CHECK_THROWS_AS(with_body(target == aie2 ? aie2p : aie2, body), CannotBuild);
  }
}

TEST_CASE("an exclusive or takes the five instructions that Peano spells it with") {
  for (const Architecture target : architectures) {
    // Fifteen of them, all on one slot.
    const auto cycles = [&](const std::string& logic) {
      const Guest guest = with_body(target, R"(
          v16int32 v[17], *at = (v16int32*)p;
          v[0] = at[0], v[1] = at[1];
          _Pragma("unroll") for (int i = 2; i < 17; ++i) v[i] = )" +
                                                logic + R"((v[i - 1], add(v[i - 2], v[0]));
          *at = v[16];)");
      return guest.call({inout(std::vector<int>(32))}).cycles.at(0);
    };
    CHECK(cycles("bxor") >= 15 * 5);
    CHECK(cycles("bor") < 15 * 5);
  }
}

TEST_CASE("a stepped pointer is still held to its buffer") {
  for (const Architecture target : architectures) {
    const Guest guest = with_body(target, R"(
        dims_2d_t dims = dims_2d_from_steps(2, 1, 16);
        for (int i = 0; i < 3; ++i, p = add_2d_ptr(p, dims)) *p = i;)");
    CHECK(guest.call({inout(std::vector<int>(17))}).ids() == "");
    CHECK(guest.call({inout(std::vector<int>(16))}).ids() == "out-of-bounds");
  }
}

TEST_CASE("a _conf intrinsic leaves the reset rounding mode unchosen") {
  const std::string narrow = R"(
      *(v16bfloat16*)p = to_v16bfloat16(broadcast_to_v16accfloat(__builtin_bit_cast(float, p[0])));)";
  const std::vector<int> inexact(16, 0x3F800001);
  for (const Architecture target : architectures) {
    const auto findings = [&](const std::string& before) {
      return with_body(target, before + narrow).call({inout(inexact)}).ids();
    };
    CHECK(findings("p[9] = lsrs_conf(*(v16acc32*)p, 1, 1, rnd_ceil)[0];") == "default-rounding");
    CHECK(findings("set_rnd(rnd_floor);") == "");
  }
}

TEST_CASE("what lies beyond one core is refused by name") {
  const std::pair<const char*, const char*> uses[] = {
      {"*(v16int32*)p = get_scd_v16int32();", "'get_scd_v16int32'"},
      {"put_mcd(*(v16acc64*)p);", "'put_mcd'"},
      {"*p = get_ss();", "'get_ss'"},
      {"put_ms(*p, 1);", "'put_ms'"},
      {"acquire_greater_equal(48, 1);", "'acquire_greater_equal'"},
      {"release(48, 1);", "'release'"},
      {"write_tm(1, 0x1F000);", "'write_tm'"},
      {"*p = get_cycles();", "'get_cycles'"},
  };
  for (const auto& [body, intrinsic] : uses) {
    CHECK_THROWS_WITH((void)with_body(Architecture::aie2p, body).call({out<int>(32)}),
                      doctest::Contains(intrinsic));
  }
}

}  // namespace
}  // namespace tilesim::test
