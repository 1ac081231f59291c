// BuildRequest::aie_api, with a small stand-in for AMD's headers.
#include <doctest/doctest.h>

#include <numeric>

#include "sim/base/files.hpp"
#include "sim/base/scratch_folder.hpp"
#include "sim/errors.hpp"
#include "tests/support/guest.hpp"

namespace tilesim::test {
namespace {

const std::filesystem::path& checkout() {
  static const auto path = source_dir() / "tests/sim/aie/kernel/other_api";
  return path;
}

BuildRequest with_body(const std::string& body, Architecture target = Architecture::aie2p) {
  const std::string text =
      "#include <aie_api/aie.hpp>\nextern \"C\" void kernel(int8* x, int8* y) {\n" + body + "}";
  return {.sources = {{"kernel.cc", {}, text}}, .target = target, .aie_api = checkout()};
}

std::vector<std::int8_t> counting(std::size_t count, std::int8_t first = 0) {
  std::vector<std::int8_t> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

int headers_used(const BuildRequest& request) {
  return Guest(request).call({in(counting(1)), out<std::int8_t>(1)}).words<std::int8_t>(1).at(0);
}

constexpr int ours = 1, theirs = 2;
constexpr const char* say_which = "#ifdef OTHER_API\n*y = 2;\n#else\n*y = 1;\n#endif\n";

TEST_CASE("another aie_api is found from its checkout, its include folder or itself") {
  BuildRequest request = with_body(say_which);
  for (const char* part : {"", "include", "include/aie_api/"}) {
    request.aie_api = checkout() / part;
    CHECK(headers_used(request) == theirs);
  }
  for (const auto& wrong : {source_dir() / "docs", checkout() / "include/absent", {}}) {
    request.aie_api = wrong;
    CHECK_THROWS_AS(Guest{request}, BadRequest);
  }
}

TEST_CASE("an aie_api from before 2026.1 is refused as such") {
  const ScratchFolder old;
  std::filesystem::copy(checkout(), old.path(), std::filesystem::copy_options::recursive);
  replace_file(old.path() / "include/aie_api/detail/config.hpp", "#pragma once\n");
  BuildRequest request = with_body(say_which);
  request.aie_api = old.path();
  CHECK_THROWS_WITH_AS(Guest{request}, doctest::Contains("too old"), BadRequest);
}

TEST_CASE("another aie_api on the include path does not displace ours") {
  BuildRequest request = with_body(say_which);
  request.aie_api.reset();
  request.include_dirs = {checkout() / "include"};
  CHECK(headers_used(request) == ours);
}

TEST_CASE("a finding inside another aie_api points at the user's line") {
  const Guest guest(with_body("aie::bytes32 v;\nv.load(x + 1);\n*(v32int8*)y = v.lanes;"));
  const Outcome outcome = guest.call({in(counting(64)), out<std::int8_t>(32)});
  REQUIRE(outcome.ids() == "address-truncation");
  CHECK(to_string(outcome.findings[0].place).starts_with("kernel.cc:4"));
}

TEST_CASE("another aie_api's unaligned accesses are judged by the bytes that they ask for") {
  for (const Architecture target : aie::architectures) {
    const Guest guest(
        with_body("aie::bytes32 v; v.load_unaligned(x + 3, 1); v.store_unaligned(y, 1);", target));
    const Outcome outcome = guest.call({in(counting(35)), out<std::int8_t>(32, 5)});
    CHECK(outcome.ids() == "");
    CHECK(outcome.words<std::int8_t>(1) == counting(32, 3));
    CHECK(guest.call({in(counting(34)), out<std::int8_t>(32, 5)}).ids() == "out-of-bounds");
    CHECK(guest.call({in(counting(35)), out<std::int8_t>(31, 5)}).error_count() == 1);
  }
}

TEST_CASE("another aie_api's floor load and sliding window are no truncation") {
  for (const std::string load :
       {"load_floor_bytes_v(x + 37, 32)", "sliding_window_buffer_stream{x + 37}.pop()"}) {
    const Guest guest(with_body("*(v32int8*)y = aie::" + load + ".lanes;"));
    const Outcome outcome = guest.call({in(counting(64)), out<std::int8_t>(32)});
    CHECK(outcome.ids() == "");
    CHECK(outcome.words<std::int8_t>(1) == counting(32, 32));
  }
}

TEST_CASE("an intrinsic that Peano only declares is refused by name") {
  const auto run = [] {
    (void)Guest(with_body("*(v8cint32*)y = undef_v8cint32();"))
        .call({in(counting(1)), out<std::int8_t>(64)});
  };
  CHECK_THROWS_WITH_AS(run(), doctest::Contains("undef_v8cint32"), CannotBuild);
}

}  // namespace
}  // namespace tilesim::test
