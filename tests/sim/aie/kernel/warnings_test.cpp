#include <doctest/doctest.h>

#include <cmath>

#include "tests/support/guest.hpp"

namespace tilesim::test {

TEST_CASE("a mode outlives its call, and the line that set it is named") {
  const Guest guest(Architecture::aie2, R"(#include <aie_api/aie.hpp>
    extern "C" void leak() {
      aie::set_rounding(aie::rounding_mode::ceil);
    }
    extern "C" void tidy() {
      const auto saved = aie::swap_rounding(aie::rounding_mode::ceil);
      aie::set_rounding(saved);
    }
    extern "C" void narrow(float x, bfloat16* y) { *y = x; })",
                    {"leak", "tidy", "narrow"});
  const auto narrow_after = [&](std::size_t first) {
    return Outcome{run(guest.kernel, {{{first, {}}, {2, {Scalar{1.001}, out<std::uint16_t>(1)}}}})};
  };
  const Outcome leaked = narrow_after(0);
  CHECK(leaked.words<std::uint16_t>(1)[0] == 0x3F81);
  CHECK(leaked.ids() == "mode-leak");
  CHECK(leaked.findings.at(0).place.line == 3);

  const Outcome restored = narrow_after(1);
  CHECK(restored.words<std::uint16_t>(1)[0] == 0x3F80);
  CHECK(restored.ids() == "default-rounding");
}

TEST_CASE("a runtime call is a finding only inside a loop") {
  const std::pair<const char*, const char*> cases[] = {
      {"", "x[0] *= x[1];"},
      {"libcall", "for (int i = 0; i < n; ++i) x[i] *= x[i];"},
      {"libcall", "for (int i = 0; i < 2; ++i) x[i] *= x[i];"},
      {"libcall", "for (int i = 0; i < n; ++i) apart(x + i);"},
      {"libcall", "for (int i = 0; i < n; ++i) ((int*)x)[i] /= n;"},
      {"", "for (int i = 0; i < n; ++i) ((unsigned*)x)[i] /= 8;"},
      {"", "for (int i = 0; i < n; ++i) x[i] += x[i];"},
      {"", "for (int i = 0; i < n; ++i) x[i] = n * 0.5f;"},
  };
  for (const auto& [finding, body] : cases) {
    INFO(std::string(body));
    const Guest guest(Architecture::aie2p,
                      std::string("[[gnu::noinline]] static void apart(float* x) { *x *= *x; }"
                                  "extern \"C\" void f(float* x, int n) {") +
                          body + "}");
    CHECK(guest.call({inout(std::vector(4, 1.0F)), number(4)}).ids() == std::string(finding));
  }
}

TEST_CASE("an f32 vector multiply is a finding only inside a loop") {
  for (const Architecture target : aie::architectures) {
    const Guest guest(target, R"(#include <aie_api/aie.hpp>
      static void square(float* x) {
        const auto v = aie::load_v<16>(x);
        aie::store_v(x, aie::mul(v, v).to_vector<float>());
      }
      extern "C" void once(float* x, int) { square(x); }
      extern "C" void looped(float* x, int n) { for (int i = 0; i < n; ++i) square(x + 16 * i); })",
                      {"once", "looped"});
    const std::vector<Argument> arguments{inout(std::vector(32, 1.1F)), number(2)};
    CHECK(guest.call("once", arguments).ids() == "");
    CHECK(guest.call("looped", arguments).ids() == "emulated-f32");
  }
}

TEST_CASE("lanes that the kernel never uses raise nothing") {
  for (const Architecture target : aie::architectures) {
    const Guest guest(target, R"(#include <aie_api/aie.hpp>
      extern "C" void f(float* x, float* y) {
        const auto difference = aie::sub(aie::load_v<16>(x), aie::load_v<16>(x + 16));
        aie::store_v(y, aie::shuffle_down(difference, 2).extract<4>(0));
      })");
    for (const int lane : {1, 2, 5, 6}) {
      std::vector<float> x(32, 1);
      x[16 + lane] = std::nextafter(1.0F, 0.0F);
      CHECK(guest.call({in(x), out<float>(4)}).ids() ==
            (lane >= 2 && lane < 6 ? "inexact-add" : ""));
    }
  }
}

}  // namespace tilesim::test
